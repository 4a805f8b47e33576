; The app that a wizard installs. It only says what it is.

!include common.nsh
RequestExecutionLevel user
SilentInstall silent

Section
  MessageBox MB_OK "${NAME} ${VERSION}"
SectionEnd
