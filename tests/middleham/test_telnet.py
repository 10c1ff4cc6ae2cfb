import pytest
from hypothesis import given
from hypothesis import strategies as st

from middleham.telnet import DO, GMCP, Decoder, Negotiation, Overflow, Subnegotiation, gmcp


def decoded(*packets):
    decoder, pieces = Decoder(1000), []
    for piece in (piece for packet in packets for piece in decoder.feed(packet)):
        if isinstance(piece, bytes) and pieces and isinstance(pieces[-1], bytes):
            piece = pieces.pop() + piece
        pieces.append(piece)
    return pieces


def test_text_and_messages_come_apart():
    stream = b"a\xff\xfd\xc9b\xff\xf9\xff\xff" + gmcp("X", "{}") + b"\xffc\xff\xfe\n"
    assert decoded(stream) == [
        b"a",
        Negotiation(DO, GMCP),
        b"b\xff",
        Subnegotiation(GMCP, b"X {}"),
        b"\xffc\xff\xfe\n",
    ]


@given(st.lists(st.lists(st.sampled_from(b"a\n\xff\xff\xfa\xf0\xfd\xc9"), max_size=6).map(bytes)))
def test_it_does_not_matter_where_packets_are_cut(packets):
    assert decoded(*packets) == decoded(b"".join(packets))


def test_an_endless_subnegotiation_is_not_buffered():
    with pytest.raises(Overflow):
        decoded(b"\xff\xfa\xc9" + b"x" * 1000)
