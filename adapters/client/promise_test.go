package client_test

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/turnlog/turnlog/adapters/promisetest"
)

const module = "github.com/turnlog/turnlog/"

func TestTheOfferedPackagesKeepTheirPromise(t *testing.T) {
	offered, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, module+"adapters/client", module+"domain/workflow")
	require.NoError(t, err)
	api := exports{promisetest.Surface{}}
	for _, pkg := range offered {
		require.Empty(t, pkg.Errors)
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); object.Exported() {
				api.object(object)
			}
		}
	}
	promisetest.Hold(t, "go", api.Surface)
}

// exports describes exported names, and every type of this module that a program can reach through them.
type exports struct{ promisetest.Surface }

func (e exports) object(object types.Object) {
	subject := object.Pkg().Name() + "." + object.Name()
	if _, described := e.Surface[subject]; described {
		return
	}
	e.Add(subject)
	switch object := object.(type) {
	case *types.Const:
		e.Add(subject, "const "+e.spell(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		e.members(subject, object.Type())
	default:
		e.Add(subject, e.spell(object.Type()))
	}
}

func (e exports) members(subject string, named types.Type) {
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		e.Add(subject, "struct")
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() || field.Embedded() {
				e.Add(subject+"."+field.Name(), e.spell(field.Type()))
				if key, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ","); key != "" {
					e.Add(subject+"."+field.Name(), "json "+key)
				}
			}
		}
	} else { // An interface is spelt whole, since a new method breaks those who implement it.
		e.Add(subject, e.spell(named.Underlying()))
	}
	for receiver, fact := range map[types.Type]string{named: "of a value", types.NewPointer(named): "of a pointer"} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				e.Add(subject+"."+method.Obj().Name(), e.spell(method.Type()), fact)
			}
		}
	}
}

// spell leaves out the names of parameters, which are free to change.
func (e exports) spell(of types.Type) string {
	switch of := of.(type) {
	case *types.Signature:
		return fmt.Sprintf("func(%s) (%s)", e.spellAll(of.Params(), of.Variadic()), e.spellAll(of.Results(), false))
	case *types.Named:
		if pkg := of.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), module) {
			e.object(of.Obj())
		}
		for argument := range of.TypeArgs().Types() {
			e.spell(argument)
		}
	case interface{ Elem() types.Type }:
		e.spell(of.Elem())
	}
	return types.TypeString(of, (*types.Package).Name)
}

func (e exports) spellAll(tuple *types.Tuple, variadic bool) string {
	var all []string
	for variable := range tuple.Variables() {
		all = append(all, e.spell(variable.Type()))
	}
	if variadic {
		all[len(all)-1] = "..." + strings.TrimPrefix(all[len(all)-1], "[]")
	}
	return strings.Join(all, ", ")
}
