package branching

func Sides() int { return sides } // refused: has no value
