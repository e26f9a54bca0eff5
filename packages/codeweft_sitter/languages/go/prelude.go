// What the built-in types give back. `__index`, `__range` and `__receive` stand for `[]`,
// `range` and `<-`. `undeclared` names nothing, so it stands for "unknown".

//go:build ignore

package prelude

type any = undeclared

type Basic struct{}

type Slice[T any] interface {
	__index() T
	__range() (int, T)
}

type Map[K any, V any] interface {
	__index() V
	__range() (K, V)
}

type Channel[T any] interface {
	__range() T
	__receive() T
}

func append[S any](slice S, items ...any) S

func recover() any
