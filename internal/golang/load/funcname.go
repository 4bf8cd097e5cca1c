package load

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// findFunc resolves F or T.M, in home or after a package's name or import path.
func findFunc(name string, home *unit, loaded []*unit) (*types.Func, error) {
	first, _, _ := strings.Cut(name, ".")
	if home.types.Scope().Lookup(first) != nil && !strings.Contains(name, "/") || first == name {
		return findMember(home.types, name)
	}
	var undefined error
	for _, candidates := range qualifierCandidates(name, home, loaded) {
		var found []*types.Func
		for _, candidate := range candidates {
			fn, err := findMember(candidate.pkg, candidate.member)
			if err == nil {
				found = append(found, fn)
			} else if undefined == nil {
				undefined = err
			}
		}
		switch len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return nil, fmt.Errorf("%s could be %s or %s; write the import path", name, found[0].FullName(), found[1].FullName())
		}
	}
	if undefined != nil {
		return nil, undefined
	}
	hint := didYouMean(first, slices.Concat(home.types.Scope().Names(), home.importNames()))
	return nil, undefinedError{fmt.Errorf("undefined: %s is in no type or package of this program%s", name, hint)}
}

func unitOf(pkg *types.Package, loaded []*unit) *unit {
	return loaded[slices.IndexFunc(loaded, func(u *unit) bool { return u.types == pkg })]
}

type qualifiedName struct {
	pkg    *types.Package
	member string
}

// qualifierCandidates returns the readings of pkg.member in three ranks: by
// home's name for an import, by import path, and by any loaded package's name.
func qualifierCandidates(name string, home *unit, loaded []*unit) [3][]qualifiedName {
	var ranks [3][]qualifiedName
	first, member, _ := strings.Cut(name, ".")
	for _, dep := range home.importedAs(first) {
		ranks[0] = append(ranks[0], qualifiedName{dep.types, member})
	}
	for _, u := range loaded {
		if member, ok := strings.CutPrefix(name, u.path+"."); ok {
			ranks[1] = append(ranks[1], qualifiedName{u.types, member})
		}
		if u.types.Name() == first {
			ranks[2] = append(ranks[2], qualifiedName{u.types, member})
		}
	}
	return ranks
}

func findMember(pkg *types.Package, name string) (*types.Func, error) {
	first, method, isMethod := strings.Cut(name, ".")
	object := pkg.Scope().Lookup(first)
	if object == nil {
		return nil, undefinedError{fmt.Errorf("undefined: %s.%s%s", pkg.Name(), first, didYouMean(first, pkg.Scope().Names()))}
	}
	if isMethod {
		receiver, ok := object.(*types.TypeName)
		if !ok {
			return nil, fmt.Errorf("%s is not a type; name a method as T.%s", first, method)
		}
		var path []int
		object, path, _ = types.LookupFieldOrMethod(receiver.Type(), true, pkg, method)
		if object == nil {
			return nil, undefinedError{fmt.Errorf("undefined: %s%s", name, didYouMean(method, fieldsAndMethods(receiver.Type())))}
		}
		if fn, ok := object.(*types.Func); ok && types.IsInterface(fn.Signature().Recv().Type()) {
			return nil, fmt.Errorf("%s is a method of an interface; name the method of a concrete type", name)
		} else if ok && len(path) > 1 {
			return nil, fmt.Errorf("%s comes from an embedded field; name it as %s", name, fn.FullName())
		}
	}
	fn, ok := object.(*types.Func)
	if !ok {
		return nil, fmt.Errorf("%s is not a declared function or method", name)
	}
	return fn.Origin(), nil
}
