//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	"encoding/binary"
	"fmt"
	"go/types"
	"log"
	"slices"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
	"golang.org/x/tools/go/packages"
)

// argument, base and length load a parameter, or a part of a slice.
func argument(name string) Register { return Load(Param(name), GP64()) }
func base(name string) Register     { return Load(Param(name).Base(), GP64()) }
func length(name string) Register   { return Load(Param(name).Len(), GP64()) }

func at(pointer Register, offset int) Mem { return Mem{Base: pointer, Disp: offset} }

// load and loadByte put a value into a new register.
func load(from Op) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

func loadByte(from Op) GPVirtual {
	r := GP64()
	MOVBLZX(from, r.As32())
	return r
}

// spill keeps a value that is seldom needed on the stack.
func spill(value Register) Mem {
	local := AllocLocal(8)
	MOVQ(value, local)
	return local
}

// instruction is a vector instruction, whose last operand is its result.
type instruction interface {
	func(Op, Op) | func(Op, Op, Op) | func(Op, Op, Op, Op) | func(...Op)
}

// op applies an instruction to operands, which are in the assembler's order,
// and returns the new register that holds the result.
func op[I instruction](instruction I, operands ...Op) VecVirtual {
	result := YMM()
	o := append(slices.Clip(operands), result)
	switch emit := any(instruction).(type) {
	case func(Op, Op):
		emit(o[0], o[1])
	case func(Op, Op, Op):
		emit(o[0], o[1], o[2])
	case func(Op, Op, Op, Op):
		emit(o[0], o[1], o[2], o[3])
	case func(...Op):
		emit(o...)
	}
	return result
}

func zero() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

// lanes loads 16 bytes into each half of a register.
func lanes(low, high Mem) VecVirtual {
	return op(VINSERTI128, U8(1), high, op(VBROADCASTI128, low))
}

var constants = map[string]Mem{}

// constant returns 32 bytes of read-only memory that repeat the values.
func constant[T int8 | int16 | int32](values ...T) Mem {
	pattern, _ := binary.Append(nil, binary.LittleEndian, values)
	data := slices.Repeat(pattern, 32/len(pattern))
	if _, known := constants[string(data)]; !known {
		constants[string(data)] = table(fmt.Sprint("constant", len(constants)), data)
	}
	return constants[string(data)]
}

// table puts whole words of 8 bytes into read-only memory.
func table(name string, data []byte) Mem {
	global := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < len(data); i += 8 {
		DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
	}
	return global
}

// vector is a constant in a register.
func vector[T int8 | int16 | int32](values ...T) VecVirtual {
	return op(VMOVDQU, constant(values...))
}

// repeat runs the body count times, if that is above zero. It uses count up.
func repeat(label string, count Op, body func()) {
	JMP(LabelRef(label + "Test"))
	Label(label)
	body()
	Label(label + "Test")
	DECQ(count)
	JGE(LabelRef(label))
}

// leave returns from a kernel that has used vector registers.
func leave() {
	VZEROUPPER()
	RET()
}

// object is a pointer to a struct of the package whose assembly is being written.
type object struct {
	typeName string
	pointer  Register
}

var (
	sizes = types.SizesFor("gc", "amd64")
	scope = sync.OnceValue(func() *types.Scope {
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, ".")
		if err != nil {
			log.Fatal(err)
		}
		return loaded[0].Types.Scope()
	})
)

func sizeOf(typeName string) int { return int(sizes.Sizeof(scope().Lookup(typeName).Type())) }

// field addresses a field by name, so that the assembly follows the declaration.
func (o object) field(name string) Mem {
	t := scope().Lookup(o.typeName).Type()
	_, path, _ := types.LookupFieldOrMethod(t, true, scope().Lookup(o.typeName).Pkg(), name)
	if path == nil {
		log.Fatalf("%s has no field %s", o.typeName, name)
	}
	offset := 0
	for _, i := range path { // The field may be that of an embedded struct.
		fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
		t, offset = fields[i].Type(), offset+int(sizes.Offsetsof(fields)[i])
	}
	return at(o.pointer, offset)
}

// follow loads a field that points to another struct.
func (o object) follow(name, typeName string) object {
	return object{typeName, load(o.field(name))}
}

func advance(by uint8, pointers ...Register) {
	for _, p := range pointers {
		ADDQ(U8(by), p)
	}
}
