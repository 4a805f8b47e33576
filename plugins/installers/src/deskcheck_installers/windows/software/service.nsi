; A Windows service that does nothing until it is told to stop.
;
; The service manager calls back on threads of its own, where no NSIS code can run. So both
; callbacks are functions of Windows with the right signature. SleepEx is a ServiceMain that
; returns at once. SetErrorMode is the handler: it stores the control code where it can be read.

!include common.nsh
RequestExecutionLevel user
SilentInstall silent

!define STOPPED 1
!define RUNNING 4
!define CONTROL_STOP 1

!macro AddressOf LIBRARY FUNCTION INTO
  System::Call 'kernel32::LoadLibraryW(w "${LIBRARY}") p.s'
  System::Call 'kernel32::GetProcAddress(p s, m "${FUNCTION}") p.${INTO}'
!macroend

!macro Report STATE
  System::Call '*(i 0x10, i ${STATE}, i ${CONTROL_STOP}, i 0, i 0, i 0, i 0) p.r6'
  System::Call 'advapi32::SetServiceStatus(p r5, p r6)'
!macroend

Section
  !insertmacro AddressOf kernel32 SleepEx r1
  !insertmacro AddressOf kernel32 SetErrorMode r2
  !insertmacro AddressOf advapi32 StartServiceCtrlDispatcherW r3
  System::Call 'kernel32::SetErrorMode(i 0)'
  System::Call '*(&w64 "${SERVICE}") p.r4'
  System::Call '*(p r4, p r1, p 0, p 0) p.r0'
  System::Call 'kernel32::CreateThread(p 0, p 0, p r3, p r0, i 0, p 0)'

  ${For} $0 1 100
    Sleep 100
    System::Call 'advapi32::RegisterServiceCtrlHandlerW(p r4, p r2) p.r5'
    ${IfThen} $5 != 0 ${|} ${ExitFor} ${|}
  ${Next}
  ${IfThen} $5 == 0 ${|} Quit ${|}  ; not started as a service

  !insertmacro Report ${RUNNING}
  ${Do}
    Sleep 200
    System::Call 'kernel32::GetErrorMode() i.r0'
    IntOp $0 $0 & ${CONTROL_STOP}
  ${LoopUntil} $0 <> 0
  !insertmacro Report ${STOPPED}
SectionEnd
