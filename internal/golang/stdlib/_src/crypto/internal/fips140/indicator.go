package fips140

// Only the tests of the module read the service indicator.

func getIndicator() uint8 { return 0 }
func setIndicator(uint8)  {}
