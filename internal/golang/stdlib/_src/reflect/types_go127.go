//go:build go1.27

package reflect

const oddsMixedPaths = "reflect.StructOf: fields with different PkgPath "
