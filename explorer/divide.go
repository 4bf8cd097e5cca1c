package explorer

// A Piece adds one share of the edges of a state to out. It is given the system, or one of its forks.
type Piece func(system System, index int, out *Successors) error

// Divide is for a state with so many edges that they are worth sharing among workers. It does as if it called
// piece with system and s for each index below count, until one fails or the run is over. But forks may
// be called in its place, ahead of their turn, under the rules of [Forker]. They take far longer to
// wake than to add an edge, so a piece should take about a millisecond.
func (s *Successors) Divide(system System, count int, piece Piece) error {
	var sent []*batch // from index on
	defer func() {
		for _, b := range sent {
			b.cancelled.Store(true)
		}
	}()
	for index := 0; index < count && !s.Stopped(); index++ {
		// The first piece is likely to need something new, which only the system itself can add.
		for index > 0 && index+len(sent) < count && s.ahead.hasRoomBeside(len(sent)) {
			sent = append(sent, s.ahead.sendPiece(piece, index+len(sent)))
		}
		if len(sent) > 0 {
			b := sent[0]
			sent = sent[1:]
			if s.ahead.replayPiece(b) {
				continue
			}
		}
		if err := piece(system, index, s); err != nil {
			return err
		}
	}
	return nil
}

// hasRoomBeside reports whether workers can take a piece beside some that they have.
func (l *lookahead) hasRoomBeside(pieces int) bool {
	if l == nil || l.most < 2 {
		return false
	}
	for l.workers < 2 && l.fork() {
	}
	if pieces >= l.workers {
		l.forkIfDue()
	}
	return l.workers >= 2 && pieces < batchesAhead*l.workers && len(l.todo) < cap(l.todo)
}

func (l *lookahead) sendPiece(piece Piece, index int) *batch {
	b := l.emptyBatch()
	b.piece = func(fork System, out *Successors) error { return piece(fork, index, out) }
	l.todo <- b
	return b
}

// replayPiece waits for a piece, and reports whether its fork has recorded it.
func (l *lookahead) replayPiece(b *batch) bool {
	l.awaitSleeping(b)
	if !b.ready {
		b.cancelled.Store(true)
		return false
	}
	for _, row := range b.rows {
		l.out.replay(&b.tape, row)
	}
	l.free = append(l.free, b)
	return len(b.rows) > 0
}
