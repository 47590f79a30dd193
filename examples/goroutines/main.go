// vkfuse from Go: 16 goroutines compute at once, and the garbage collector frees their tensors.
//
//	PKG_CONFIG_PATH=<prefix>/lib/pkgconfig go run .
package main

/*
#cgo pkg-config: vkfuse
#include <vkfuse/vkfuse.h>
*/
import "C"

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"
)

const (
	workers = 16
	rounds  = 50
	length  = 256
)

// A task is one goroutine's view of the library. Its stream and its error text stay with it, whichever thread
// Go runs it on.
type task struct {
	context C.vkfuse_context
	device  C.vkfuse_device
}

type tensor struct{ handle C.vkfuse_tensor }

func newTask(device C.vkfuse_device) *task {
	t := &task{device: device}
	t.context.size = C.sizeof_vkfuse_context
	var stream C.vkfuse_stream
	t.check(C.vkfuse_stream_create(&t.context, device, &stream))
	t.context.stream = stream
	return t
}

func (t *task) check(status C.vkfuse_status) {
	if status != C.VKFUSE_OK {
		fail("%s", C.GoString(&t.context.error[0]))
	}
}

func fail(format string, arguments ...any) {
	fmt.Fprintf(os.Stderr, "goroutines: "+format+"\n", arguments...)
	os.Exit(1)
}

// result makes a call that gives a tensor, and leaves that to the garbage collector.
func (t *task) result(call func(out *C.vkfuse_tensor) C.vkfuse_status, operands ...*tensor) *tensor {
	x := &tensor{}
	t.check(call(&x.handle))
	runtime.KeepAlive(operands)
	runtime.SetFinalizer(x, func(x *tensor) { C.vkfuse_tensor_free(x.handle) })
	return x
}

func (t *task) upload(values []float32) *tensor {
	shape := C.int64_t(len(values))
	return t.result(func(out *C.vkfuse_tensor) C.vkfuse_status {
		return C.vkfuse_asarray(&t.context, unsafe.Pointer(&values[0]), C.size_t(4*len(values)), C.VKFUSE_FLOAT32,
			&shape, 1, t.device, out)
	})
}

func (t *task) scale(x *tensor, factor float64) *tensor {
	return t.result(func(out *C.vkfuse_tensor) C.vkfuse_status {
		return C.vkfuse_multiply(&t.context, x.handle, C.vkfuse_float(C.double(factor)), out)
	}, x)
}

func (t *task) dot(x, y *tensor) float32 {
	product := t.result(func(out *C.vkfuse_tensor) C.vkfuse_status {
		return C.vkfuse_vecdot(&t.context, x.handle, y.handle, -1, out)
	}, x, y)
	var value float32
	t.check(C.vkfuse_tensor_copy_to(&t.context, product.handle, unsafe.Pointer(&value), 4))
	runtime.KeepAlive(product)
	return value
}

func work(device C.vkfuse_device, number int, shared *tensor) {
	t := newTask(device)
	defer C.vkfuse_stream_free(t.context.stream)
	for round := 1; round <= rounds; round++ {
		scaled := t.scale(shared, float64(number*round))
		runtime.Gosched()
		if got, want := t.dot(scaled, shared), float32(number*round*length); got != want {
			fail("worker %d got %g, not %g", number, got, want)
		}
		if round%10 == 0 {
			runtime.GC()
		}
	}
}

func compute(first *task) {
	ones := make([]float32, length)
	for i := range ones {
		ones[i] = 1
	}
	shared := first.upload(ones)
	var group sync.WaitGroup
	for number := 1; number <= workers; number++ {
		group.Add(1)
		go func(number int) {
			defer group.Done()
			work(first.device, number, shared)
		}(number)
	}
	group.Wait()
}

func main() {
	context := C.vkfuse_context{size: C.sizeof_vkfuse_context}
	var device C.vkfuse_device
	if C.vkfuse_default_device(&context, &device) != C.VKFUSE_OK {
		fail("%s", C.GoString(&context.error[0]))
	}
	first := newTask(device)
	compute(first)

	stats := C.vkfuse_stats{size: C.sizeof_vkfuse_stats}
	for attempt := 0; attempt < 1000; attempt++ {
		runtime.GC()
		first.check(C.vkfuse_device_stats(&first.context, device, &stats))
		if stats.live_bytes == 0 {
			fmt.Printf("%d goroutines got %d right answers, and finalizers freed every tensor\n", workers, workers*rounds)
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	fail("%d bytes were never freed", stats.live_bytes)
}
