//odds:declarations-only

package sync

import "odds/machine"

func (m *Mutex) TryLock() bool {
	machine.Synchronise()
	free := m.state == 0
	m.state = mutexLocked
	return free
}

func (m *Mutex) Lock() {
	for m.state != 0 {
		machine.Wait()
	}
	machine.Synchronise()
	m.state = mutexLocked
}

func (m *Mutex) Unlock() {
	if m.state == 0 {
		machine.Crash("sync: unlock of unlocked mutex")
	}
	m.state = 0
}
