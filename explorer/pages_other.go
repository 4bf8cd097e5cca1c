//go:build !linux

package explorer

func adviseHugePages([]byte) {}
