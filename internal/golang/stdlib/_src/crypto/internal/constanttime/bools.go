package constanttime

// Go's compiler supplies this body.
func boolToUint8(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
