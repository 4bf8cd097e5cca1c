package synctest

func IsInBubble() bool { return false }
