//go:build linux

package mpi

import (
	"errors"
	"fmt"
	"os"

	"github.com/ebitengine/purego"
)

// handle is an int in MPICH and a pointer in Open MPI. Either is passed in one register.
type handle = uintptr

// library is a loaded MPI.
type library struct {
	name string // for messages

	world, bytes, errorsReturn, noInfo handle
	noStatus                           uintptr

	initThread, finalize, abort, setErrhandler, commRank, commSize function
	allocMem, freeMem, ialltoall, isend, irecv, test               function
}

type function struct {
	name    string
	address uintptr
}

// call keeps what its arguments point to alive and in place.
//
//go:uintptrescapes
func (f function) call(args ...uintptr) error {
	if code, _, _ := purego.SyscallN(f.address, args...); int32(code) != 0 {
		return fmt.Errorf("%s failed with code %d", f.name, int32(code))
	}
	return nil
}

// keepSignals stops the transports from installing, as they are loaded, handlers that Go's runtime cannot live with.
func keepSignals() {
	os.Setenv("UCX_ERROR_SIGNALS", "")
	os.Setenv("UCX_DEBUG_SIGNO", "0")
	os.Setenv("IPATH_NO_BACKTRACE", "1")
	os.Setenv("HFI_NO_BACKTRACE", "1")
}

// load opens the first of the files that can be opened.
func load(files []string) (*library, error) {
	keepSignals()
	var failures []error
	for _, file := range files {
		so, err := purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_GLOBAL) // Open MPI's plugins need its symbols
		if err == nil {
			return bind(so, file)
		}
		failures = append(failures, fmt.Errorf("  %w", err))
	}
	return nil, errors.Join(failures...)
}

// bind tells the interface by what the library exports, since its name can mislead.
func bind(so uintptr, file string) (_ *library, err error) {
	symbol := func(name string) uintptr {
		address, failure := purego.Dlsym(so, name)
		if failure != nil {
			err = failure
		}
		return address
	}
	lib := &library{name: mpich.name, world: 0x44000000, bytes: 0x4c00010d, errorsReturn: 0x54000001, noInfo: 0x1c000000, noStatus: 1}
	if world, err := purego.Dlsym(so, "ompi_mpi_comm_world"); err == nil {
		lib = &library{
			name: openMPI.name, world: world, bytes: symbol("ompi_mpi_byte"),
			errorsReturn: symbol("ompi_mpi_errors_return"), noInfo: symbol("ompi_mpi_info_null"),
		}
	}
	lib.name = fmt.Sprintf("%s (%s)", lib.name, file)
	for name, f := range map[string]*function{
		"MPI_Init_thread": &lib.initThread, "MPI_Finalize": &lib.finalize, "MPI_Abort": &lib.abort,
		"MPI_Comm_set_errhandler": &lib.setErrhandler, "MPI_Comm_rank": &lib.commRank, "MPI_Comm_size": &lib.commSize,
		"MPI_Alloc_mem": &lib.allocMem, "MPI_Free_mem": &lib.freeMem,
		"MPI_Ialltoall": &lib.ialltoall, "MPI_Isend": &lib.isend, "MPI_Irecv": &lib.irecv, "MPI_Test": &lib.test,
	} {
		*f = function{name, symbol(name)}
	}
	return lib, err
}
