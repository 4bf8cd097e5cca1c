//go:build !go1.27

package reflect

const oddsMixedPaths = "reflect.Struct: fields with different PkgPath "
