package machine

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/load"
)

// embeds reports whether a variable has a //go:embed line.
func (im *Image) embeds(global *ssa.Global) bool {
	files, read := im.embedded[global.Pkg]
	if !read {
		im.grow()
		var err error
		if files, err = im.source.Embedded(global.Pkg); err != nil {
			panic(&Refusal{Cause: err.Error()})
		}
		im.embedded[global.Pkg] = files
	}
	_, ok := files[global]
	return ok
}

func (m *Machine) fillEmbedded(variable view, t *code.Type, global *ssa.Global) {
	files := m.image.embedded[global.Pkg][global]
	switch t.Kind {
	case reflect.String:
		m.setText(variable, files[0].Data)
	case reflect.Slice:
		start, data := m.allocate(m.image.byteType, len(files[0].Data))
		copy(data, files[0].Data)
		m.setWords(variable, uint64(start), uint64(len(data)), uint64(len(data)))
	default:
		m.fillFileSystem(variable, t.Fields[0].Type.Elem(), files)
	}
}

func (m *Machine) setText(header view, text []byte) {
	m.setWords(header, uint64(m.image.intern(text)), uint64(len(text)))
}

// fillFileSystem fills an embed.FS: a pointer to a list of (name, data), with
// an entry for each folder too, sorted by folder and then by name.
func (m *Machine) fillFileSystem(variable view, listType *code.Type, files []load.EmbeddedFile) {
	contents := map[string][]byte{}
	for _, file := range files {
		contents[file.Name] = file.Data
		for folder := path.Dir(file.Name); folder != "."; folder = path.Dir(folder) {
			contents[folder+"/"] = nil
		}
	}
	names := slices.SortedFunc(maps.Keys(contents), func(a, b string) int {
		a, b = strings.TrimSuffix(a, "/"), strings.TrimSuffix(b, "/")
		return cmp.Or(cmp.Compare(path.Dir(a), path.Dir(b)), cmp.Compare(path.Base(a), path.Base(b)))
	})
	fileType := listType.Elem()
	start, _ := m.allocate(fileType, len(names))
	for i, name := range names {
		file := m.writable(start.add(i*fileType.Size), fileType.Size)
		m.setText(file, []byte(name))
		m.setText(file.part(fileType.Fields[1].Offset, 2*code.Word), contents[name])
	}
	list, _ := m.allocate(listType, 1)
	m.setWords(m.writable(list, listType.Size), uint64(start), uint64(len(names)), uint64(len(names)))
	m.setWords(variable, uint64(list))
}
