; A background process with no window. It runs until it is ended, or its app is no longer listed.

!include common.nsh
RequestExecutionLevel user
SilentInstall silent

Section
  SetRegView 64
  ${Do}
    Sleep 500
    ReadRegStr $0 HKLM "${UNINSTALL}\${NAME}" DisplayName
  ${LoopUntil} $0 == ""
SectionEnd
