"""Authenticode signatures by a fictional vendor, whose key lasts for one file."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from deskcheck_installers.windows.software import tools

_VALID_FOR = timedelta(days=30)
_STUB_TEXT = b"This program cannot be run"


class Vendor:
    """A self-signed certificate for code signing alone. A machine may trust it: its key is lost."""

    def __init__(self, name: str, now: datetime) -> None:
        self._name, self._now = name, now

    @property
    def certificate(self) -> bytes:
        """The certificate, in PEM."""
        return self._certificate.public_bytes(serialization.Encoding.PEM)

    @property
    def serial(self) -> str:
        """Its serial number, in hexadecimal."""
        return f"{self._certificate.serial_number:040x}"

    @cached_property
    def _key(self) -> rsa.RSAPrivateKey:
        return rsa.generate_private_key(public_exponent=65537, key_size=2048)

    @cached_property
    def _certificate(self) -> x509.Certificate:
        subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, self._name)])
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(subject)
            .public_key(self._key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(self._now - timedelta(days=1))
            .not_valid_after(self._now + _VALID_FOR)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(
                x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CODE_SIGNING]), critical=False
            )
            .sign(self._key, hashes.SHA256())
        )

    def sign(self, program: bytes) -> bytes:
        """Return a program with the vendor's signature on it. No time server is asked."""
        key = self._key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        with TemporaryDirectory(prefix="deskcheck-") as scratch:
            folder = Path(scratch)
            for name, content in {"cert": self.certificate, "key": key, "in": program}.items():
                (folder / name).write_bytes(content)
            arguments = "sign -certs cert -key key -h sha256 -in in -out out"
            tools.run("osslsigncode", arguments.split(), folder)
            return (folder / "out").read_bytes()


def tampered(program: bytes) -> bytes:
    """Change a signed part that never runs, so that size, signer and behaviour stay the same."""
    if _STUB_TEXT not in program:
        raise ValueError("the program has no DOS stub to change")
    return program.replace(_STUB_TEXT, _STUB_TEXT.upper(), 1)
