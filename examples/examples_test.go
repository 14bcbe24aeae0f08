package examples_test

import (
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/job"
)

func Example() {
	text, _ := examples.Source("escrow")
	f, err := job.Parse("escrow", text)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Variants())
	// Output: [shipping_deadline]
}

func TestEachFileIsAnExampleOfItsOwn(t *testing.T) {
	files, err := job.Find(".")
	if err != nil {
		t.Fatal(err)
	}
	if names := slices.Compact(examples.Names()); len(names) != len(files) {
		t.Errorf("%d files give the examples %v", len(files), names)
	}
	if _, ok := examples.Source("protocols/escrow.yaml"); ok {
		t.Error("a path names an example")
	}
}
