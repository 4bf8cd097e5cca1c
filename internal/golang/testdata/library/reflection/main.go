// Reflection prints what packages reflect and fmt say about many values.
package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"sort"
	"strings"
	"time"
	"unsafe"
)

type Shape interface {
	Area() float64
	hidden()
}

type Rect struct {
	W, H float64 `json:"w,omitempty" unit:"m"`
	name string
}

func (r Rect) Area() float64     { return r.W * r.H }
func (r Rect) hidden()           {}
func (r *Rect) Scale(by float64) { r.W, r.H = r.W*by, r.H*by }
func (r Rect) Join(sep string, parts ...int) (string, error) {
	return r.name + sep + fmt.Sprint(parts), nil
}

type Outer struct {
	Rect
	*Node
	Tags  map[string][]int
	Any   any
	Array [2]int8
	_     int
}

type Node struct {
	Next  *Node
	Value int
}

type Pair[K comparable, V any] struct {
	Key   K
	Value V
}

func (p Pair[K, V]) First() K { return p.Key }

type Handler func(int, ...string) (bool, error)

func (Handler) Name() string { return "handler" }

type failure struct{ code int }

func (f *failure) Error() string { return fmt.Sprint("failure ", f.code) }

func try(work func()) {
	defer func() { fmt.Println("recovered:", recover()) }()
	work()
}

func types() {
	for _, t := range []reflect.Type{
		reflect.TypeOf(0), reflect.TypeOf(Rect{}), reflect.TypeOf(&Rect{}), reflect.TypeOf(Outer{}), reflect.TypeFor[Shape](),
		reflect.TypeFor[error](), reflect.TypeFor[any](), reflect.TypeOf(Pair[string, Rect]{}), reflect.TypeOf(Handler(nil)),
		reflect.TypeOf(unsafe.Pointer(nil)), reflect.TypeOf(make(<-chan []byte)), reflect.TypeOf(time.Second), reflect.TypeOf([3]*int{}),
		reflect.SliceOf(reflect.TypeOf(Rect{})), reflect.MapOf(reflect.TypeOf(""), reflect.TypeOf(1.5)), reflect.ArrayOf(3, reflect.TypeOf('x')),
		reflect.ChanOf(reflect.SendDir, reflect.TypeOf(0)), reflect.PointerTo(reflect.TypeOf(&Node{})),
		reflect.FuncOf([]reflect.Type{reflect.TypeOf([]int{})}, []reflect.Type{reflect.TypeFor[error]()}, true),
		reflect.StructOf([]reflect.StructField{{Name: "A", Type: reflect.TypeOf(true), Tag: `k:"v"`}, {Name: "b", PkgPath: "main", Type: reflect.TypeOf(0)}}),
	} {
		fmt.Println(t, t.Kind(), t.Name(), t.PkgPath(), t.Size(), t.Align(), t.Comparable(), t.NumMethod(), t.Implements(reflect.TypeFor[Shape]()))
		for i := range t.NumMethod() {
			fmt.Println("  method", t.Method(i).Name, t.Method(i).PkgPath, t.Method(i).Type)
		}
		if t.Kind() == reflect.Struct {
			for _, f := range reflect.VisibleFields(t) {
				fmt.Println("  field", f.Name, f.PkgPath, f.Type, f.Tag.Get("json"), f.Offset, f.Index, f.Anonymous)
			}
		}
	}
	fmt.Println(reflect.SliceOf(reflect.TypeOf(0)) == reflect.TypeOf([]int{}), reflect.TypeOf(Handler(nil)).In(1), reflect.TypeOf(Handler(nil)).Out(1))
	fmt.Println(reflect.TypeOf(Handler(nil)).AssignableTo(reflect.TypeFor[func(int, ...string) (bool, error)]()), reflect.TypeOf(1).ConvertibleTo(reflect.TypeOf("")))
	try(func() { reflect.MapOf(reflect.TypeOf([]int{}), reflect.TypeOf(0)) })
	try(func() { reflect.StructOf([]reflect.StructField{{Name: "a", Type: reflect.TypeOf(0)}}) })
}

func values() {
	o := Outer{Rect: Rect{1, 2, "r"}, Tags: map[string][]int{"b": {2}, "a": nil}, Any: Pair[int, bool]{1, true}}
	fmt.Printf("%v\n%+v\n%#v\n%T\n", o, &o, o, o.Any)
	v := reflect.ValueOf(&o).Elem()
	v.FieldByName("W").SetFloat(7)
	v.FieldByName("Node").Set(reflect.New(reflect.TypeOf(Node{})))
	v.FieldByName("Value").SetInt(3)
	v.FieldByName("Any").Set(reflect.ValueOf(io.EOF))
	v.FieldByName("Array").Index(1).SetInt(-3)
	tags := v.FieldByName("Tags")
	tags.SetMapIndex(reflect.ValueOf("c"), reflect.Append(reflect.Zero(tags.Type().Elem()), reflect.ValueOf(5)))
	tags.SetMapIndex(reflect.ValueOf("b"), reflect.Value{})
	fmt.Println(o.Rect, *o.Node, o.Tags, o.Any, o.Array, tags.Len(), tags.MapIndex(reflect.ValueOf("z")).IsValid(), len(tags.MapKeys()))
	fmt.Println(v.IsZero(), reflect.ValueOf(Outer{}).IsZero(), reflect.ValueOf(Rect{}).IsZero(), reflect.ValueOf([500]int{499: 1}).IsZero())
	try(func() { v.Field(0).Field(2).SetString("x") })
	try(func() { v.Field(0).SetInt(1) })
	try(func() { reflect.ValueOf(map[int]int(nil)).SetMapIndex(reflect.ValueOf(1), reflect.ValueOf(1)) })

	s := reflect.New(reflect.TypeOf([]string{})).Elem()
	s.Grow(5)
	s = reflect.AppendSlice(s, reflect.ValueOf([]string{"a", "b", "c"}))
	fmt.Println(s, s.Cap(), reflect.Copy(s.Slice(1, 3), s), s, s.Slice3(0, 1, 2).Cap())
	reflect.Swapper(s.Interface())(0, 2)
	fmt.Println(s)
	s.Clear()
	fmt.Printf("%q\n", s)
	m := reflect.MakeMap(reflect.TypeOf(map[float64]Shape{}))
	m.SetMapIndex(reflect.ValueOf(math.NaN()), reflect.ValueOf(Rect{W: 2}))
	for key, value := range m.Seq2() {
		fmt.Println(key, value, value.Elem().Type())
	}
	for i := range reflect.ValueOf(int8(2)).Seq() {
		fmt.Println(i, i.Type())
	}
	fmt.Println(reflect.ValueOf(3.9).Convert(reflect.TypeOf(uint8(0))), reflect.ValueOf([]byte("hi")).Convert(reflect.TypeOf("")),
		reflect.ValueOf([]int{1, 2}).Convert(reflect.TypeOf([2]int{})), reflect.ValueOf(Rect{}).Convert(reflect.TypeFor[Shape]()).Kind())
	fmt.Println(reflect.TypeAssert[Shape](reflect.ValueOf(Rect{H: 1})))

	people := []Pair[string, int]{{"c", 1}, {"a", 2}, {"b", 1}}
	sort.SliceStable(people, func(i, j int) bool { return people[i].Value < people[j].Value })
	var target *failure
	err := fmt.Errorf("outer: %w", errors.Join(io.EOF, &failure{4}))
	fmt.Println(people, errors.As(err, &target), target, errors.Is(err, io.EOF))
}

func equality() {
	a, b := &Node{Value: 1}, &Node{Value: 1}
	a.Next, b.Next = a, &Node{b, 1}
	loop, other := []any{nil}, []any{nil}
	loop[0], other[0] = loop, other
	nan := []float64{math.NaN()}
	for _, pair := range [][2]any{
		{a, b}, {a, &Node{a, 2}}, {loop, other}, {nan, nan}, {nan, []float64{math.NaN()}}, {[]int{}, []int(nil)}, {nil, 0}, {1, int8(1)},
		{map[int]any{1: nil}, map[int]any{2: nil}}, {map[int]*Node{1: a}, map[int]*Node{1: b}}, {types, types}, {Rect{name: "a"}, Rect{name: "b"}},
	} {
		fmt.Print(reflect.DeepEqual(pair[0], pair[1]), " ")
	}
	fmt.Println(reflect.ValueOf(a).Equal(reflect.ValueOf(b)), reflect.ValueOf(a).Equal(reflect.ValueOf(a.Next)))
}

func of(values ...any) (list []reflect.Value) {
	for _, value := range values {
		list = append(list, reflect.ValueOf(value))
	}
	return list
}

func calls() {
	r := &Rect{2, 3, "r"}
	v := reflect.ValueOf(r)
	v.MethodByName("Scale").Call(of(2.0))
	join := v.Elem().MethodByName("Join")
	fmt.Println(join.Call(of("-", 1, 2))[0], join.CallSlice(of("+", []int{3}))[1], v.Method(0).Interface().(func() float64)())
	method, _ := v.Elem().Type().MethodByName("Area")
	var shape Shape = r
	fmt.Println(method.Func.Call(of(*r))[0], method.Func.Interface().(func(Rect) float64)(*r), reflect.ValueOf(&shape).Elem().Method(0).Call(nil)[0])
	fmt.Println(reflect.ValueOf(strings.Repeat).Call(of("ab", 2))[0], reflect.ValueOf(fmt.Sprint).Call(of(1, "x", r))[0])
	fmt.Println(reflect.ValueOf(Pair[int8, string]{Key: -4}).Method(0).Call(nil)[0], reflect.ValueOf(Handler(nil)).Method(0).Call(nil)[0])
	var swap func(int8, string) (string, any)
	reflect.ValueOf(&swap).Elem().Set(reflect.MakeFunc(reflect.TypeOf(swap), func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{in[1], in[0]}
	}))
	fmt.Println(swap(-1, "s"))
	try(func() { join.Call(nil) })
	try(func() { join.Call(of(1)) })
	try(func() { join.Call(of("", "")) })
	try(func() { reflect.ValueOf(&shape).Elem().Method(1).Call(nil) })
	try(func() {
		defer reflect.MakeFunc(reflect.TypeOf(calls), func([]reflect.Value) []reflect.Value {
			fmt.Println("made:", recover())
			return nil
		}).Interface().(func())()
		panic("through MakeFunc")
	})
}

func channels() {
	c := reflect.MakeChan(reflect.TypeOf(make(chan Rect)), 2)
	c.Send(reflect.ValueOf(Rect{W: 1}))
	fmt.Println(c.TrySend(reflect.ValueOf(Rect{W: 2})), c.TrySend(reflect.ValueOf(Rect{})), c.Len(), c.Cap())
	fmt.Println(c.Recv())
	fmt.Println(reflect.Select([]reflect.SelectCase{{Dir: reflect.SelectRecv}, {Dir: reflect.SelectRecv, Chan: c}}))
	fmt.Println(reflect.Select([]reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: c}, {Dir: reflect.SelectDefault}}))
	fmt.Println(reflect.Select([]reflect.SelectCase{{Dir: reflect.SelectSend, Chan: c, Send: reflect.ValueOf(Rect{H: 5})}}))
	c.Close()
	fmt.Println(c.TryRecv())
	fmt.Println(c.Recv())
}

func main() {
	types()
	values()
	equality()
	calls()
	channels()
}
