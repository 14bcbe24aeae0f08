// Package outdir writes result files: atomically, below one folder, and under names that cannot collide.
//
// It replaces the files that it is asked to write, and removes nothing but its own temporary files.
package outdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Index is the report's name in a Dir. No Folder or stem collides with it.
const Index = "index.html"

// A Dir is the folder given to --out. It is not safe for concurrent use.
type Dir struct {
	path  string
	taken names
}

// New creates the folder, and its parents, if it is missing.
func New(path string) (*Dir, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fmt.Errorf("cannot create the folder %s: %w", path, cause(err))
	}
	return &Dir{path: path, taken: names{}}, nil
}

// Path returns where a name relative to d is, as the user would write it.
func (d *Dir) Path(name string) string {
	return filepath.Join(d.path, filepath.FromSlash(name))
}

// Write atomically writes the file with the given slash-separated name below d, creating folders as needed. It refuses
// a name that leads out of d, even by a symbolic link.
func (d *Dir) Write(name string, data []byte) error {
	return describe(d.Path(name), replace(d.path, filepath.FromSlash(name), data))
}

// WriteFile atomically writes a file that the user named, creating folders as needed. A symbolic link is followed, and
// a device or pipe is written in place, since renaming would destroy them.
func WriteFile(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return describe(path, os.WriteFile(path, data, 0o666))
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return describe(path, err)
	}
	return describe(path, replace(filepath.Dir(target), filepath.Base(target), data))
}

// IsStream says whether a path is a pipe or a device, where a second write adds to the first and does not replace it.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func replace(dir, name string, data []byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(name), ".sccheck-"+rand.Text())
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := root.Lstat(name); err == nil && old.Mode().IsRegular() {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp) // the first error is the one to report
	}
	return err
}

func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}

// cause drops the system call and the temporary name, which mean nothing to the user.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return cause(e.Err)
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
