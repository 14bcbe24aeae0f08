//go:build linux

package mpi

import (
	"errors"
	"os"
	"runtime"
	"unsafe"
)

// World is this process's place in an MPI job. Only the goroutine that opened it may use it.
type World struct {
	lib        *library
	rank, size int
	failure    error // once a call has failed, the ranks cannot be brought back in step

	piece             int // the most bytes in one message, since counts have 32 bits
	sizes, sent, came buffer
	requests          []handle
}

const threadFunneled = 1 // the process has threads, and only one of them calls MPI

// Open joins the job, through the library of the launcher that started it. With no launcher, the job has one rank.
// A process can do so once, and the calling goroutine stays on its thread.
func Open() (*World, error) {
	runtime.LockOSThread()
	launcher := launcherOf(os.Getenv)
	lib, err := load(launcher.libraries())
	if err != nil {
		return nil, launcher.missing(err)
	}
	var provided, rank, size int32
	if err := lib.initThread.call(0, 0, threadFunneled, uintptr(unsafe.Pointer(&provided))); err != nil {
		return nil, err
	}
	err = errors.Join(
		lib.setErrhandler.call(lib.world, lib.errorsReturn), // MPI's own exit code could pass for a verdict
		lib.commRank.call(lib.world, uintptr(unsafe.Pointer(&rank))),
		lib.commSize.call(lib.world, uintptr(unsafe.Pointer(&size))),
	)
	if err == nil {
		err = launcher.confirm(lib.name, int(size))
	}
	w := &World{lib: lib, rank: int(rank), size: int(size), piece: 1 << 30}
	if err != nil {
		w.Close(0)
		return nil, err
	}
	return w, nil
}

func (w *World) Rank() int { return w.rank }
func (w *World) Size() int { return w.size }

// Close leaves the job, together with the other ranks. If an exchange has failed they may never come, so it aborts.
func (w *World) Close(codeIfBroken int) {
	if w.failure != nil {
		w.Abort(codeIfBroken)
	}
	_ = w.lib.finalize.call() // all the work is done
}

// Abort has the launcher end all ranks, this one included, and exit with the code.
func (w *World) Abort(code int) { _ = w.lib.abort.call(w.lib.world, uintptr(code)) }

// HidesStatus reports whether the launcher, once it has passed on a signal, exits with 0 unless a rank aborts.
func HidesStatus() bool { return launcherOf(os.Getenv).name == hydra }
