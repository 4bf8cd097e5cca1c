package abi

func EscapeNonString[T any](T) {}
