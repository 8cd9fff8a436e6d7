package folder

import "io/fs"

// Walk is fs.WalkDir for a folder of any size. It visits top and at most limit entries below it, and reports whether more were left.
func Walk(files fs.FS, top string, limit int, visit fs.WalkDirFunc) (cut bool) {
	_ = fs.WalkDir(files, top, func(name string, entry fs.DirEntry, err error) error {
		if name != top && err == nil { // A folder that cannot be read comes a second time, with its error.
			if limit--; limit < 0 {
				cut = true
				return fs.SkipAll
			}
		}
		return visit(name, entry, err)
	})
	return cut
}
