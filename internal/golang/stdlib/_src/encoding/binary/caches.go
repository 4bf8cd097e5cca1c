package binary

type oddsNoCache struct{}

func (oddsNoCache) Load(any) (any, bool) { return nil, false }
func (oddsNoCache) Store(_, _ any)       {}

var structSize oddsNoCache
