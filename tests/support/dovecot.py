"""A throwaway Dovecot on loopback. It works as root and as a plain user."""

import grp
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from imapclient import IMAPClient

from tests.support.servers import free_port, install

PASSWORD = "contraseña del buzón"
PROGRAMS = f"{os.environ['PATH']}:/usr/sbin"
CONFIG = """
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{home}/certificate.pem
ssl_key = <{home}/key.pem
auth_mechanisms = plain login {mechanisms}
auth_failure_delay = 0
default_login_user = {login}
default_internal_user = {internal}
default_internal_group = {internal_group}
first_valid_uid = 1
mail_location = maildir:~
mail_fsync = never
mail_max_userip_connections = 100
{oauth}
passdb {{
  driver = static
  mechanisms = plain login
  args = password={{PLAIN.HEX}}{password}
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail/%u allow_all_users=yes
}}
namespace inbox {{
  inbox = yes
  mailbox Sent {{
    special_use = \\Sent
  }}
  mailbox Papelera {{
    special_use = \\Trash
  }}
  mailbox Spam {{
    special_use = \\Junk
  }}
  mailbox Borradores {{
    special_use = \\Drafts
  }}
  mailbox Todos {{
    special_use = \\All
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
OAUTH = """
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {home}/oauth2.conf
}}
"""


@dataclass(frozen=True)
class Dovecot:
    """Any user name logs in with `PASSWORD`, and has a mailbox of its own."""

    home: Path
    port: int
    tls_port: int
    owner: pwd.struct_passwd

    @property
    def certificate(self):
        """For localhost. Set SSL_CERT_FILE to it to trust it."""
        return self.home / "certificate.pem"

    def url(self, user, folder=""):
        return f"imap://{user}@127.0.0.1:{self.port}/{folder}".rstrip("/")

    def client(self, user):
        client = IMAPClient("127.0.0.1", self.port, ssl=False)
        client.plain_login(user, PASSWORD)
        return client

    def deliver(self, user, *mails, folder="INBOX"):
        """Drops raw mails in the user's Maildir, in order, as a delivery agent does."""
        root = self.home / "mail" / user
        box = root if folder == "INBOX" else root / f".{folder.replace('/', '.')}"
        for made in (root, box, *(box / name for name in ("cur", "new", "tmp"))):
            made.mkdir(exist_ok=True)
            os.chown(made, self.owner.pw_uid, self.owner.pw_gid)
        for mail in mails:
            seconds, micro = divmod(time.time_ns() // 1000, 10**6)
            file = box / "tmp" / f"{seconds}.M{micro}P{uuid.uuid4().hex}"
            file.write_bytes(bytes(mail))
            file.chmod(0o644)
            file.rename(box / "new" / file.name)

    def admin(self, *arguments):
        command = [shutil.which("doveadm", path=PROGRAMS), "-c", self.home / "dovecot.conf", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@contextmanager
def dovecot_server(tokeninfo_url=None):
    """With `tokeninfo_url`, XOAUTH2 works too. A token is added to it, and it answers {"email": USER}."""
    if not shutil.which("dovecot", path=PROGRAMS):
        install("dovecot-imapd")
    as_root = os.geteuid() == 0
    owner = pwd.getpwnam("nobody") if as_root else pwd.getpwuid(os.geteuid())
    # A short path, as it holds sockets.
    with tempfile.TemporaryDirectory(prefix="dovecot", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        home.chmod(0o755)
        (home / "mail").mkdir()
        os.chown(home / "mail", owner.pw_uid, owner.pw_gid)
        server = Dovecot(home, free_port(), free_port(), owner)
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        names = "-addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem"
        subprocess.run(f"{request} {names}".split(), cwd=home, check=True, capture_output=True)
        (home / "oauth2.conf").write_text(f"tokeninfo_url = {tokeninfo_url}\nusername_attribute = email\n")
        config = CONFIG.format(
            home=home,
            port=server.port,
            tls_port=server.tls_port,
            password=PASSWORD.encode().hex(),
            uid=owner.pw_uid,
            gid=owner.pw_gid,
            login="dovenull" if as_root else owner.pw_name,
            internal="dovecot" if as_root else owner.pw_name,
            internal_group="dovecot" if as_root else grp.getgrgid(owner.pw_gid).gr_name,
            mechanisms="xoauth2" if tokeninfo_url else "",
            oauth=OAUTH.format(home=home) if tokeninfo_url else "",
        )
        (home / "dovecot.conf").write_text(config)
        program = shutil.which("dovecot", path=PROGRAMS)
        with subprocess.Popen([program, "-F", "-c", home / "dovecot.conf"]) as process:
            try:
                _wait_for(server, process)
                yield server
            finally:
                process.terminate()


def _wait_for(server, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", server.port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError("Dovecot did not start.")
