; An ordinary setup wizard: who it is for, which parts, and where. OFFER names any bundleware.

!include common.nsh
AutoCloseWindow true
CRCCheck off  ; so that a copy which was tampered with still runs

!define MULTIUSER_EXECUTIONLEVEL Highest
!define MULTIUSER_MUI
!define MULTIUSER_USE_PROGRAMFILES64
!define MULTIUSER_INSTALLMODE_INSTDIR "${NAME}"
!define MUI_COMPONENTSPAGE_NODESC
!include MultiUser.nsh
!include MUI2.nsh

; Name each page in the title bar, for whoever has to tell which one is showing.
!macro TitledPage PAGE TITLE
  !define MUI_PAGE_CUSTOMFUNCTION_SHOW Show${TITLE}
  !insertmacro ${PAGE}
  Function Show${TITLE}
    SendMessage $HWNDPARENT ${WM_SETTEXT} 0 "STR:${NAME} Setup: ${TITLE}"
  FunctionEnd
!macroend

!insertmacro TitledPage MULTIUSER_PAGE_INSTALLMODE Users
!insertmacro TitledPage MUI_PAGE_COMPONENTS Components
!insertmacro TitledPage MUI_PAGE_DIRECTORY Folder
!insertmacro TitledPage MUI_PAGE_INSTFILES Installing
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Function .onInit
  FileOpen $0 "$LOCALAPPDATA\${NAME}-setup.log" w
  FileWrite $0 "Started $EXEFILE$\r$\n"
  FileClose $0
  SetRegView 64
  StrCpy $1 $INSTDIR  ; what /D= gave, which MultiUser would overwrite
  !insertmacro MULTIUSER_INIT
  ${If} $1 != ""
    StrCpy $INSTDIR $1
  ${EndIf}
FunctionEnd

Section "${NAME} ${VERSION}"
  SectionIn RO
  SetOutPath $INSTDIR
  File "/oname=${NAME}.exe" app.exe
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  !insertmacro Register SHCTX "${NAME}" $INSTDIR
SectionEnd

Section "Start menu shortcut"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\${NAME}.exe"
SectionEnd

Section "Desktop shortcut"
  CreateShortcut "$DESKTOP\${NAME}.lnk" "$INSTDIR\${NAME}.exe"
SectionEnd

!ifdef OFFER
  Section "${OFFER} (recommended offer)"
    SetShellVarContext current
    SetOutPath "$LOCALAPPDATA\${OFFER}"
    File "/oname=${OFFER}.exe" app.exe
    WriteUninstaller "$OUTDIR\Uninstall.exe"
    !insertmacro Register HKCU "${OFFER}" $OUTDIR
  SectionEnd
!endif

Function .onInstSuccess
  MessageBox MB_OK "${NAME} ${VERSION} was installed." /SD IDOK
FunctionEnd

; One uninstaller serves the app, in either scope, and the offer. Its folder says which it is.
Section Uninstall
  SetRegView 64
  StrCpy $0 "${NAME}"
  !ifdef OFFER
    ${If} ${FileExists} "$INSTDIR\${OFFER}.exe"
      StrCpy $0 "${OFFER}"
    ${EndIf}
  !endif
  ReadRegStr $1 HKLM "${UNINSTALL}\$0" InstallLocation
  ${If} $1 == $INSTDIR
    SetShellVarContext all
  ${EndIf}
  Delete "$SMPROGRAMS\$0.lnk"
  Delete "$DESKTOP\$0.lnk"
  Delete "$INSTDIR\$0.exe"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
  DeleteRegKey SHCTX "${UNINSTALL}\$0"
SectionEnd
