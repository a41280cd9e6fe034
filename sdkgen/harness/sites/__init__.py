"""The places where a runner can be started: this computer, boards, phones and simulators."""
