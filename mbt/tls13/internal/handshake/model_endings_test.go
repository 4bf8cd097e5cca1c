package handshake

import (
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt/tls13/internal/wire"
)

func TestTheAlertsThatAServerMayAnswerAHelloWith(t *testing.T) {
	m := model{Profile: NewProfile(NewRole(wire.Server))}
	m.Works["groups=x25519"] = true
	for plan, want := range map[Plan]string{
		"":                                          "",
		"groups=x25519":                             "",
		"change-cipher-spec=no":                     "",
		"groups=secp521r1":                          "general_error handshake_failure insufficient_security",         // §4.1.1
		"legacy-version=1.0":                        "decode_error general_error illegal_parameter protocol_version", // §6, and RFC 9846 §4.2.2
		"violation=compression-1":                   "general_error illegal_parameter",                               // §4.1.2
		"violation=truncated-hello":                 "decode_error general_error",                                    // §6
		"violation=legacy-version-0300":             "general_error protocol_version",                                // §D.5
		"violation=no-supported-groups":             "general_error illegal_parameter missing_extension",             // §4.2.8 and §9.2
		"shares=none,violation=no-supported-groups": "general_error missing_extension",                               // §9.2
	} {
		s := State{Plan: plan, Planted: plan.Get(Violation) != "", connection: connection{Await: serverHello}}
		if got := strings.Join(m.mayAbort(s), " "); got != want {
			t.Errorf("%s may get %q, want %q", plan, got, want)
		}
	}
}

func TestOnlyAClientThatIsOwedAChangeCipherSpecMayInsistOnIt(t *testing.T) {
	for _, c := range []struct {
		why       string
		plan      Plan
		sessionID []byte
		works     bool
		want      bool
	}{
		{"§D.4 owes it one", "change-cipher-spec=no", []byte{1}, false, true},
		{"it sent no session id", "change-cipher-spec=no", nil, false, false},
		{"it has done without", "change-cipher-spec=no,cookie=yes", []byte{1}, true, false},
		{"it was given one", "", []byte{1}, false, false},
	} {
		m := model{Profile: NewProfile(NewRole(wire.Client))}
		m.Hello = &wire.ClientHello{SessionID: c.sessionID}
		m.Works["change-cipher-spec=no"] = c.works
		alerts := m.mayAbort(State{Plan: c.plan, connection: connection{Await: finished}})
		if slices.Contains(alerts, "unexpected_message") != c.want {
			t.Errorf("the client may send %q, but %s", alerts, c.why)
		}
	}
}
