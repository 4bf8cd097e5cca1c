package main

import subject "oracle/subject"

func main() { subject.OracleMain() }
