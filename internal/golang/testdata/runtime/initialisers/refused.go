package initialisers

import "os"

func ViaHook() any        { return viaHook.sides }           // refused: has no value
func ViaPointer() any     { return viaPointer.sides }        // refused: has no value
func ViaHeapAlias() any   { return onHeap.sides }            // refused: has no value
func ViaInterface() any   { return viaInterface.sides }      // refused: has no value
func ViaMethodValue() any { return viaMethodValue.sides }    // refused: has no value
func ViaMap() any         { return viaMap["sides"] }         // refused: has no value
func ViaSlice() any       { return viaArray[0] }             // refused: has no value
func ViaCaptured() any    { return getCaptured() }           // refused: has no value
func ViaResult() any      { return viaResult.sides }         // refused: has no value
func ViaField() any       { return viaField.sides }          // refused: has no value
func ViaForgotten() any   { return viaForgotten.sides }      // refused: has no value
func ViaDecoder() any     { return viaDecoder.Sides }        // refused: has no value
func ViaAtomic() any      { return viaAtomic.sides }         // refused: has no value
func ViaPrinting() any    { return viaPrinting.calls }       // refused: has no value
func ViaSort() any        { return viaSort[0] }              // refused: has no value
func ViaWriter() any      { return viaWriter.Len() }         // refused: has no value
func ViaOnce() any        { return viaOnce }                 // refused: has no value
func ViaLocal() any       { return viaLocal.sides }          // refused: has no value
func ViaEnvironment() any { return os.Getenv("ODDS_SIDES") } // refused: has no value
func ViaTable() any       { return table["sides"] }          // refused: has no value
