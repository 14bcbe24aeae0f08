package sysmem

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func available() (uint64, bool) {
	var status struct { // MEMORYSTATUSEX
		length, load         uint32
		totalPhys, availPhys uint64
		_                    [5]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status)))
	return status.availPhys, ok != 0
}
