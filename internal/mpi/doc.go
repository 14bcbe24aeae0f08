// Package mpi joins an MPI job on Linux, and exchanges bytes between its ranks. It loads MPICH or Open MPI when the
// program runs, so building needs neither MPI nor cgo.
package mpi
