; Installs an app with a tray process and a service. Its uninstaller refuses while either runs.

!include common.nsh
RequestExecutionLevel admin
SilentInstall silent
InstallDir "$PROGRAMFILES64\${PRODUCT}"
UninstPage uninstConfirm
UninstPage instfiles

!define RUN "Software\Microsoft\Windows\CurrentVersion\Run"

Section
  SetRegView 64
  SetOutPath $INSTDIR
  File "/oname=${PRODUCT}.exe" app.exe
  File "${TRAY}.exe"
  File "${SERVICE}.exe"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  !insertmacro Register HKLM "${NAME}" $INSTDIR
  WriteRegStr HKLM "${RUN}" "${TRAY}" '"$INSTDIR\${TRAY}.exe"'
  nsExec::Exec '"$SYSDIR\sc.exe" create ${SERVICE} binPath= "\"$INSTDIR\${SERVICE}.exe\"" \
    start= auto DisplayName= "${PRODUCT} Service"'
  Pop $0
  ${If} $0 == 0
    nsExec::Exec '"$SYSDIR\sc.exe" start ${SERVICE}'
    Pop $0
  ${EndIf}
  SetErrorLevel $0
  SetOutPath $WINDIR  ; the tray must not hold its own folder open
  Exec '"$INSTDIR\${TRAY}.exe"'
SectionEnd

; Windows lets nobody write to a program that is running.
!macro RequireStopped PROGRAM ADVICE
  ${If} ${FileExists} "$INSTDIR\${PROGRAM}.exe"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}.exe" a
    ${If} ${Errors}
      MessageBox MB_OK|MB_ICONSTOP "${NAME} cannot be removed: ${ADVICE}" /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

Function un.onInit
  !insertmacro RequireStopped "${TRAY}" "${TRAY}.exe is running."
  !insertmacro RequireStopped "${SERVICE}" "the ${PRODUCT} Service is running."
FunctionEnd

Section Uninstall
  SetRegView 64
  MessageBox MB_YESNO "Keep your ${PRODUCT} configuration folder?" /SD IDYES IDYES keep
    RMDir /r "$APPDATA\${PRODUCT}"
  keep:
  nsExec::Exec '"$SYSDIR\sc.exe" delete ${SERVICE}'
  DeleteRegValue HKLM "${RUN}" "${TRAY}"
  Delete "$INSTDIR\${PRODUCT}.exe"
  Delete "$INSTDIR\${TRAY}.exe"
  Delete "$INSTDIR\${SERVICE}.exe"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
  DeleteRegKey HKLM "${UNINSTALL}\${NAME}"
SectionEnd
