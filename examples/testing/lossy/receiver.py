"""A sliding-window receiver behind a lossy link. Arguments: a seed, and a fault to plant."""

import json
import random
import sys

NUMBERS, WINDOW, LOSS = 6, 3, 0.1
random.seed(int(sys.argv[1]))
fault = sys.argv[2]


def say(action, **params):
    print(json.dumps({"action": action, "params": params}))


class Receiver:
    def __init__(self):
        self.next = 0
        self.held = {}

    def in_window(self, seq):
        if fault == "window does not wrap":
            return self.next <= seq < self.next + WINDOW
        return (seq - self.next) % NUMBERS < WINDOW + (fault == "window too wide")

    def frame(self, seq, data):
        if fault == "delivers a repeat" and seq == (self.next - 1) % NUMBERS:
            say("deliver", data=data)
        if self.in_window(seq) and (seq not in self.held or fault == "repeat overwrites"):
            self.held[seq] = data
        delivered = 0
        while self.next in self.held and not (fault == "drains one frame" and delivered == 2):
            say("deliver", data=self.held[self.next])
            if not (fault == "slot not cleared" and delivered):
                del self.held[self.next]
            self.next = (self.next + 1) % NUMBERS
            delivered += 1
            if fault == "wrap empties buffer" and self.next == 0:
                self.held.clear()

    def garbled(self, seq):
        if fault == "garbled frame evicts":
            self.held.pop(seq, None)


receiver = Receiver()
for line in sys.stdin:
    request = json.loads(line)
    if request["action"] == "reset":
        receiver = Receiver()
        say("ready")
    else:
        if random.random() >= LOSS:
            getattr(receiver, request["action"])(**request["params"])
            if random.random() >= LOSS:
                say("ack", seq=receiver.next)
        say("silence")
    sys.stdout.flush()
