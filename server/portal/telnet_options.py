"""The telnet options of one connection: which are on, and what the client has said through them."""

from collections.abc import Callable, Mapping

from twisted.conch.telnet import ECHO, IAC, WILL, WONT, Telnet

from middleham import telnet
from server.portal.terminal import Terminal

_GMCP, _MSSP, _NAWS, _TTYPE = (
    bytes([option]) for option in (telnet.GMCP, telnet.MSSP, telnet.NAWS, telnet.TTYPE)
)
_IS, _SEND = b"\0", b"\1"
_VARIABLE, _VALUE = "\1", "\2"


class TelnetOptions(Telnet):
    """Twisted's negotiation by RFC 1143, without its decoder, which reads a byte at a time.

    `offers` are the connection's first bytes. `status` gives what MSSP tells a MUD list about the server.
    """

    def __init__(self, write: Callable[[bytes], None], status: Callable[[], Mapping[str, object]]) -> None:
        super().__init__()
        self.offers = bytearray()
        self._write: Callable[[bytes], None] = self.offers.extend
        for request in (self.will(_GMCP), self.will(_MSSP), self.do(_NAWS), self.do(_TTYPE)):
            request.addErrback(lambda refusal: None)
        self._write, self._status = write, status
        self.terminal = Terminal()
        self.gmcp = self._hiding = self._status_sent = False
        self._echo_requests = 0

    def negotiated(self, message: telnet.Negotiation) -> None:
        option = bytes([message.option])
        if option == ECHO and self._echo_requests and message.command in (telnet.DO, telnet.DONT):
            self._take_echo_answer(message.command == telnet.DO)
            return
        state = self.getOptionState(option)
        was_on = state.him.state == "yes"
        self.commandReceived(bytes([message.command]), option)
        if option == _GMCP:
            self.gmcp = state.us.state == "yes"
        elif option == _MSSP and state.us.state == "yes" and not self._status_sent:
            self._status_sent = True
            pairs = (f"{_VARIABLE}{name}{_VALUE}{value}" for name, value in self._status().items())
            self.requestNegotiation(_MSSP, "".join(pairs).encode())
        elif option == _TTYPE and state.him.state == "yes" and not was_on:
            self.terminal.start_types()
            self.requestNegotiation(_TTYPE, _SEND)

    def subnegotiated(self, message: telnet.Subnegotiation) -> None:
        option, payload = bytes([message.option]), message.payload
        if option == _NAWS:
            self.terminal.columns = int.from_bytes(payload[:2])
        elif option == _TTYPE and payload.startswith(_IS) and self.terminal.awaits_type:
            self.terminal.add_type(payload[1:].decode("latin-1"))
            if self.terminal.awaits_type:
                self.requestNegotiation(_TTYPE, _SEND)

    @property
    def echo_is_off(self) -> bool:
        return bool(self._hiding and self.getOptionState(ECHO).us.state == "yes")

    def hide_input(self, hiding: bool) -> None:
        """A client shows nothing that is typed while the server has promised to echo it."""
        if hiding != self._hiding:
            self._hiding = hiding
            # Twisted would first wait for the last request's answer, but some clients obey and never answer.
            if hiding or self._echo_requests or self.getOptionState(ECHO).us.state == "yes":
                self._echo_requests += 1
                self._write(IAC + (WILL if hiding else WONT) + ECHO)

    def _take_echo_answer(self, agreed: bool) -> None:
        """Requests alternate and are answered in order, except that a WONT after a refused WILL gets none."""
        answers_will = (self._echo_requests % 2 == 1) == self._hiding
        self._echo_requests = max(0, self._echo_requests - (2 if answers_will and not agreed else 1))
        self.getOptionState(ECHO).us.state = "yes" if agreed else "no"

    def enableLocal(self, option: bytes) -> bool:
        return option in (_GMCP, _MSSP) or (option == ECHO and self._hiding)

    def enableRemote(self, option: bytes) -> bool:
        return option in (_NAWS, _TTYPE)

    def disableLocal(self, option: bytes) -> None:
        """Twisted requires it."""

    def disableRemote(self, option: bytes) -> None:
        if option == _NAWS:
            self.terminal.columns = 0
        else:
            self.terminal.awaits_type = False
