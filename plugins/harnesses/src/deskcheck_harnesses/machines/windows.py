"""Scripts for the PowerShell that comes with Windows.

They use only what Windows PowerShell 5.1 documents. The tests run them in PowerShell 7 on Linux,
which has no alternate streams; they have not been run on Windows.
"""

# ruff: noqa: D102

from __future__ import annotations

import base64
import re
from collections.abc import Sequence
from subprocess import list2cmdline

from deskcheck_harnesses.helper.messages import PIPE
from deskcheck_harnesses.machines.shell import CLOSING, NOTHING_THERE, OPENING, READ_BYTES, TOO_SLOW

_EPOCH_TICKS = 621_355_968_000_000_000
_DESCRIBE = f"""
function IsLink($i) {{ $i.LinkType -in 'SymbolicLink', 'Junction' }}
function Describe($i) {{
  $mode = '81b6'; $size = 0
  if (IsLink $i) {{ $mode = 'a1ff' }}
  elseif ($i -is [IO.DirectoryInfo]) {{ $mode = '41ff' }}
  else {{ $size = $i.Length; if ($i.IsReadOnly) {{ $mode = '8124' }} }}
  "$mode $size $($i.LastWriteTimeUtc.Ticks - {_EPOCH_TICKS})e-7"
}}"""
_LOOK = f"""
try {{ $a = [IO.File]::GetAttributes($p) }}
catch [IO.FileNotFoundException], [IO.DirectoryNotFoundException] {{ return {NOTHING_THERE} }}
$i = if ($a -band 16) {{ [IO.DirectoryInfo]$p }} else {{ [IO.FileInfo]$p }}"""


def quote(text: str) -> str:
    """Spell any text as an expression, in ASCII."""
    if re.fullmatch(r"[ -&(-~]*", text):
        return f"'{text}'"
    return f"([Text.Encoding]::Unicode.GetString({_bytes(_wide(text))}))"


def command(script: str) -> list[str]:
    """Return the command that runs a script. No word of it needs quoting in any login shell."""
    options = ["-NoProfile", "-NonInteractive", "-InputFormat", "None", "-EncodedCommand"]
    return ["powershell", *options, base64.b64encode(_wide(script)).decode()]


class WindowsScripts:
    """They do what `LinuxScripts` do. A script prints with `Say`, and may return a status."""

    def framed(self, script: str) -> str:
        """Wrap a script, so that any error becomes its output and status 1."""
        return f"""
            $ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue'
            $o = [IO.MemoryStream]::new()
            function Put([byte[]]$b) {{ $o.Write($b, 0, $b.Length) }}
            function Say([string]$t) {{ Put ([Text.Encoding]::UTF8.GetBytes($t)) }}
            try {{ $code = [int](& {{ {script}
            }}) }} catch {{
              $o.SetLength(0); Say $_.Exception.GetBaseException().Message; $code = 1
            }}
            Say "`n$code"
            $reply = [Convert]::ToBase64String($o.ToArray())
            [Console]::Out.WriteLine('{OPENING}' + $reply + '{CLOSING}')"""

    def facts(self, home: str | None) -> str:
        """Describe the machine. Services and SSH logins are in session 0, which has no screen."""
        return f"""
            function Fact($name, $value) {{ Say "$name=$value`0" }}
            $now = [DateTimeOffset]::Now
            Fact now "$($now.UtcTicks - {_EPOCH_TICKS})e-7 $($now.ToString('zzz'))"
            $h = [IO.Path]::GetFullPath({"$HOME" if home is None else quote(home)})
            if (-not [IO.Directory]::Exists($h)) {{ return {NOTHING_THERE} }}
            Fact home $h; Fact system Windows; Fact scratch ([IO.Path]::GetTempPath())
            Fact version ([Environment]::OSVersion.Version.ToString(3))
            Fact time_zone ([TimeZoneInfo]::Local.Id)
            Fact locale ((Get-Culture).Name.Replace('-', '_'))
            if ([Diagnostics.Process]::GetCurrentProcess().SessionId) {{ Fact display yes }}"""

    def info(self, path: str) -> str:
        return _at(path) + 'Say "$(Describe $i)`n"; if (IsLink $i) { Say @($i.Target)[0] }'

    def listing(self, folder: str) -> str:
        return f"""{_at(folder)}
            if (-not [IO.Directory]::Exists($p)) {{ return {NOTHING_THERE} }}
            $all = ([IO.DirectoryInfo]$p).GetFileSystemInfos()
            foreach ($e in $all) {{ Say "./$($e.Name)`0" }}
            Say "`0"
            foreach ($e in $all) {{ Say "$(Describe $e) ./$($e.Name)/`n" }}"""

    def read(self, path: str, piece: int) -> str:
        """Read a piece of a file, even one that an app has open."""
        return f"""{_at(path)}
            if (IsLink $i) {{ throw 'not a regular file' }}
            $f = [IO.File]::Open($p, 'Open', 'Read', 'ReadWrite, Delete')
            try {{
              $f.Position = {piece * READ_BYTES}
              Put ([IO.BinaryReader]::new($f).ReadBytes({READ_BYTES}))
            }} finally {{ $f.Dispose() }}"""

    def append(self, draft: str, data: bytes) -> str:
        return f"""
            $p = {quote(draft)}; $b = {_bytes(data)}
            $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($p))
            $f = [IO.File]::Open($p, 'Append')
            try {{ $f.Write($b, 0, $b.Length) }} finally {{ $f.Dispose() }}"""

    def publish(self, draft: str, path: str, mode: int | None, modified_ns: int | None) -> str:
        """Put a file in its place. `File.Replace` would keep the old one's streams."""
        steps = []
        if modified_ns is not None:
            moment = f"[DateTime]::new({modified_ns // 100 + _EPOCH_TICKS}, 'Utc')"
            steps.append(f"[IO.File]::SetLastWriteTimeUtc($t, {moment})")
        if mode is not None and not mode & 0o200:
            steps.append("([IO.FileInfo]$t).IsReadOnly = $true")
        return f"""
            $p = {quote(draft)}; $t = {quote(path)}
            try {{
              if ([IO.File]::Exists($t)) {{
                ([IO.FileInfo]$t).IsReadOnly = $false; [IO.File]::Delete($t)
              }}
              [IO.File]::Move($p, $t); {"; ".join(steps)}
            }} finally {{ [IO.File]::Delete($p) }}"""

    def attributes(self, path: str) -> str:
        """Read the alternate streams."""
        return f"""
            $p = {quote(path)}
            foreach ($s in @(Get-Item -Force -LiteralPath $p -Stream *)) {{
              if (-not $s -or $s.Stream -eq ':$DATA') {{ continue }}
              $b = Get-Content -Force -LiteralPath $p -Stream $s.Stream -Encoding Byte -Raw
              $hex = if ($s.Length) {{ [BitConverter]::ToString($b).Replace('-', '') }} else {{''}}
              Say "$($s.Stream)`0$hex`0"
            }}"""

    def set_attribute(self, path: str, name: str, value: bytes) -> str:
        """Write an alternate stream."""
        return (
            f"Set-Content -Force -LiteralPath {quote(path)} -Stream {quote(name)} "
            f"-Encoding Byte -Value ({_bytes(value)})"
        )

    def make_folder(self, path: str, mode: int | None) -> str:
        return f"$null = [IO.Directory]::CreateDirectory({quote(path)})"

    def make_link(self, path: str, target: str) -> str:
        return f"""
            $p = {quote(path)}
            $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($p))
            $null = New-Item -ItemType SymbolicLink -Path $p -Value {quote(target)}"""

    def remove(self, path: str) -> str:
        """Remove a path. `Remove-Item -Recurse` would empty what a link leads to."""
        return f"""{_at(path)}
            function Expunge($e) {{
              if (-not (IsLink $e)) {{
                if ($e -is [IO.DirectoryInfo]) {{
                  foreach ($c in $e.GetFileSystemInfos()) {{ Expunge $c }}
                }}
                if ($e.Attributes -band 1) {{ $e.Attributes = $e.Attributes -bxor 1 }}
              }}
              $e.Delete()
            }}
            Expunge $i"""

    def which(self, program: str) -> str:
        return f"{_find(program)}\nSay $program"

    def run(self, argv: Sequence[str], scratch: str, timeout: float, home: str | None) -> str:
        """Run a program, copying bytes, since PowerShell's own redirection would decode them."""
        return f"""{_prepare(argv)}
            $s = {quote(scratch)}; $keep = $false; $null = [IO.Directory]::CreateDirectory($s)
            $how.UseShellExecute = $false; $how.CreateNoWindow = $true
            $how.RedirectStandardInput = $true
            $how.RedirectStandardOutput = $true; $how.RedirectStandardError = $true
            $in, $out, $err = foreach ($name in 'in', 'out', 'err') {{
              [IO.File]::Open("$s/$name", 'OpenOrCreate')
            }}
            try {{
              $child = [Diagnostics.Process]::Start($how); $clock = [Environment]::TickCount
              $copies = $child.StandardOutput.BaseStream.CopyToAsync($out),
                $child.StandardError.BaseStream.CopyToAsync($err)
              $limit = {round(timeout * 1000)}; $feed = $child.StandardInput.BaseStream
              try {{ if ($in.CopyToAsync($feed).Wait($limit)) {{ $feed.Close() }} }} catch {{}}
              $left = [Math]::Max(0, $limit - ([Environment]::TickCount - $clock))
              if (-not $child.WaitForExit($left)) {{ $child.Kill(); return {TOO_SLOW} }}
              $null = [Threading.Tasks.Task]::WaitAll([Threading.Tasks.Task[]]$copies, 5000)
              Say "$($child.ExitCode) $($out.Length) $($err.Length)`n"
              $keep = $out.Length + $err.Length -gt {READ_BYTES}
              if (-not $keep) {{ foreach ($f in $out, $err) {{ $f.Position = 0; $f.CopyTo($o) }} }}
            }} finally {{
              $in.Dispose(); $out.Dispose(); $err.Dispose()
              if (-not $keep) {{ [IO.Directory]::Delete($s, $true) }}
            }}"""

    def start(self, argv: Sequence[str], home: str | None) -> str:
        return f"""{_prepare(argv)}
            $how.UseShellExecute = $true; $null = [Diagnostics.Process]::Start($how)"""

    def ask_helper(self, home: str, request: bytes) -> str:
        """Ask anonymously, so that whoever holds the pipe cannot act as the grader."""
        line = _bytes(request + b"\n")
        return f"""
            $level = [Security.Principal.TokenImpersonationLevel]::Anonymous
            $pipe = [IO.Pipes.NamedPipeClientStream]::new('.', '{PIPE}', 'InOut', 'None', $level)
            try {{
              try {{ $pipe.Connect(1000) }} catch [TimeoutException] {{ return {NOTHING_THERE} }}
              $b = {line}; $pipe.Write($b, 0, $b.Length)
              Say ([IO.StreamReader]::new($pipe).ReadLine())
            }} finally {{ $pipe.Dispose() }}"""


def _at(path: str) -> str:
    """Begin a script that works on `$p`, whose item is `$i`."""
    return f"$p = {quote(path)}{_DESCRIBE}{_LOOK}\n"


def _find(program: str) -> str:
    return f"""
        $name = [WildcardPattern]::Escape({quote(program)})
        $program = @(Get-Command -Name $name -CommandType Application -ErrorAction Ignore)[0].Path
        if (-not $program) {{ return {NOTHING_THERE} }}"""


def _prepare(argv: Sequence[str]) -> str:
    arguments = quote(list2cmdline(argv[1:]))
    return f"{_find(argv[0])}\n$how = [Diagnostics.ProcessStartInfo]::new($program, {arguments})"


def _wide(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _bytes(data: bytes) -> str:
    return f"[Convert]::FromBase64String('{base64.b64encode(data).decode()}')"
