import ssl
import subprocess

import psutil
import pytest

from tests.support.processes import middleham, serving
from tests.support.telnet_client import TelnetClient


def certify(chain, key):
    subject = ("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost")
    curve = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes")
    subprocess.run(["openssl", "req", "-x509", *curve, *subject, "-out", chain, "-keyout", key], check=True)
    trusting = ssl.create_default_context(cafile=chain)
    return lambda plain: trusting.wrap_socket(plain, server_hostname="localhost")


def test_telnet_over_tls_with_a_certificate_that_is_renewed(tmp_path):
    chain, key = tmp_path / "chain.pem", tmp_path / "key.pem"
    wrap = certify(chain, key)
    flags = ("--host", "127.0.0.2", "--tls-port", 0, "--tls-cert", chain, "--tls-key", key)
    with serving(tmp_path / "town", *flags) as served:
        sockets = (found for child in served.children for found in child.net_connections("inet"))
        listening = {tuple(found.laddr) for found in sockets if found.status == psutil.CONN_LISTEN}
        assert listening == {served.address, served.web, *served.tls}
        assert {host for host, _ in listening} == {"127.0.0.2"}

        first = TelnetClient(served.tls[0], wrap)
        assert "Welcome" in first.type("create Ann password-one")
        first.socket.sendall(b"i\r\n" * 300)
        assert all("You carry" in first.reply() for _ in range(300))
        second = TelnetClient(served.tls[0], certify(chain, key))
        assert "Players: Ann" in second.type("guest")
        second.quit()
        key.write_text("half renewed")
        with pytest.raises(ssl.SSLCertVerificationError):
            TelnetClient(served.tls[0], wrap)
    first.until("The server is closing")
    assert "Traceback" not in served.logs()


def test_a_certificate_needs_its_own_key(tmp_path):
    certify(tmp_path / "a.pem", tmp_path / "a.key")
    certify(tmp_path / "b.pem", tmp_path / "b.key")
    flags = ("--tls-port", 0, "--tls-cert", tmp_path / "a.pem", "--tls-key", tmp_path / "b.key")
    done = middleham("serve", "--data", tmp_path, "--telnet-port", 0, "--web-port", 0, *flags)
    assert (done.returncode, "its own key" in done.stderr) == (2, True)
