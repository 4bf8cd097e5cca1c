// Services prints what the packages that lean on Go's runtime do in one goroutine.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unique"
	"weak"
)

//go:embed note.txt
var files embed.FS

type tracer[T any] struct{}

//go:noinline
func (*tracer[T]) trace() {
	counters := make([]uintptr, 16)
	counters = counters[:runtime.Callers(1, counters)]
	for frames, more := runtime.CallersFrames(counters), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "main.") {
			fmt.Print(filepath.Base(frame.File), ":", frame.Line, " ")
		}
		fmt.Println(frame.Function)
	}
	outermost := counters[len(counters)-3] - 1
	caller := runtime.FuncForPC(outermost)
	_, line := caller.FileLine(outermost)
	fmt.Println(caller.Name(), line)
}

func init() { new(tracer[int]).where() }

func (tracer[T]) where() {
	counter, file, line, ok := runtime.Caller(1)
	fmt.Println(runtime.FuncForPC(counter).Name(), filepath.Base(file), line, ok)
}

//go:noinline
func fails() {
	defer fmt.Println("failing")
	panic("failure")
}

func tracesPanic() {
	defer func() { fmt.Println(recover()) }()
	defer new(tracer[int]).trace()
	defer func() { panic("again") }()
	fails()
}

func stacks() {
	tracesPanic()
	func() {
		for range slices.Values([]int{1}) {
			tracer[string]{}.where()
		}
		defer new(tracer[int]).trace()
	}()
	for _, fn := range []any{stacks, strings.ToUpper, (*strings.Builder).Len, time.Second.String, func() {}} {
		fmt.Println(runtime.FuncForPC(reflect.ValueOf(fn).Pointer()).Name())
	}
	_, _, _, ok := runtime.Caller(99)
	fmt.Println(ok, strings.Contains(string(debug.Stack()), "\nmain.stacks("), debug.SetGCPercent(50), debug.SetGCPercent(100))
}

type secret string

func (secret) LogValue() slog.Value { return slog.StringValue("hidden") }

func logging() {
	log.SetOutput(os.Stdout)
	log.SetFlags(log.Lshortfile)
	log.Printf("%d apples", 3)
	log.New(os.Stdout, "p: ", log.Lshortfile|log.Lmsgprefix).Println("own", 1)
	slog.With("a", 1).Warn("default", "wait", time.Second)
	options := &slog.HandlerOptions{AddSource: true, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}}
	slog.New(slog.NewTextHandler(os.Stdout, options)).WithGroup("g").Info("text", "s", secret("x"), slog.Group("h", "f", 0.5))
	slog.New(slog.NewJSONHandler(os.Stdout, options)).LogAttrs(context.Background(), slog.LevelError, "json", slog.Any("v", []int{1}), slog.Any("e", os.ErrClosed))
	defer func() { fmt.Println(recover()) }()
	log.Panicf("give %s", "up")
}

func contexts() {
	type key struct{}
	parent, cancel := context.WithCancelCause(context.WithValue(context.Background(), key{}, "v"))
	short, stop := context.WithTimeout(parent, time.Millisecond)
	defer stop()
	long, stop := context.WithDeadline(parent, time.Now().Add(time.Hour))
	defer stop()
	after := make(chan string, 1)
	context.AfterFunc(long, func() { after <- "after" })
	<-short.Done()
	fmt.Println(short.Err(), long.Err(), long.Value(key{}))
	cancel(os.ErrClosed)
	fmt.Println(<-after, long.Err(), context.Cause(long))
}

func synchronisation() {
	calls := 0
	count := sync.OnceValue(func() int { calls++; return calls })
	var once sync.Once
	var lock sync.RWMutex
	var group sync.WaitGroup
	var table sync.Map
	once.Do(func() { calls += 10 })
	once.Do(func() { calls += 10 })
	lock.RLock()
	fmt.Println(count(), count(), lock.TryLock(), lock.TryRLock())
	group.Add(1)
	time.AfterFunc(time.Millisecond, group.Done)
	group.Wait()
	ready := sync.NewCond(new(sync.Mutex))
	ready.L.Lock()
	time.AfterFunc(time.Millisecond, func() {
		ready.L.Lock()
		defer ready.L.Unlock()
		ready.Signal()
	})
	ready.Wait()
	table.Store(1, "one")
	fmt.Println(table.LoadOrStore(1, "uno"))
	pool := sync.Pool{New: func() any { return "new" }}
	fmt.Println(pool.Get(), unique.Make("a") == unique.Make(strings.ToLower("A")), unique.Make(1) == unique.Make(2), unique.Make[any](1).Value())
	fmt.Println(weak.Make(&calls).Value() == &calls, weak.Make(&calls) == weak.Make(&calls))
}

// copiedConds copies a Cond before and after its first use, which only the second copy minds.
func copiedConds() {
	try := func(use func()) {
		defer func() { fmt.Println(recover()) }()
		use()
	}
	for _, first := range []func(*sync.Cond){func(*sync.Cond) {}, (*sync.Cond).Signal, (*sync.Cond).Broadcast} {
		conds := make([]sync.Cond, 2)
		first(&conds[0])
		copy(conds[1:], conds)
		try(conds[0].Signal)
		try(conds[1].Signal)
		try(conds[1].Broadcast)
		grown := append(conds, sync.Cond{})
		try(grown[0].Wait)
		try(grown[2].Signal)
		copy(conds, grown) // back in its own place
		try(conds[0].Signal)
	}
}

func surroundings() {
	options := flag.NewFlagSet("tool", flag.ContinueOnError)
	options.SetOutput(os.Stdout)
	wait, loud := options.Duration("wait", time.Second, "how `long`"), options.Bool("v", false, "say more")
	fmt.Println(options.Parse([]string{"-wait=2m", "-v", "rest"}), *wait, *loud, options.Args(), options.Parse([]string{"-x"}))
	flag.Parse()
	note, err := files.ReadFile("note.txt")
	_, missing := fs.Stat(files, "other.txt")
	fmt.Println(flag.NArg(), string(note), err, missing, errors.Is(missing, os.ErrNotExist), os.IsNotExist(syscall.ENOENT), syscall.EPERM)
	fmt.Println(os.LookupEnv("ODDS_EXAMPLE"))
	fmt.Println(os.Setenv("ODDS_EXAMPLE", "set"), os.ExpandEnv("<$ODDS_EXAMPLE>"), os.Unsetenv("ODDS_EXAMPLE"), os.Getenv("ODDS_EXAMPLE"))
	os.Clearenv()
	fmt.Println(os.Environ(), os.Stdout.Name(), os.Stderr.Fd(), os.FileMode(0o640))
}

func main() {
	stacks()
	logging()
	contexts()
	synchronisation()
	copiedConds()
	surroundings()
}
