@echo off
rem Runs shouldertap under a Node that works, as run.sh does elsewhere.
setlocal
set "main=%~dp0..\pkg\js\cli\main.js"
set "node="
set "quiet="
if "%~1"=="hook" if not defined SHOULDERTAP_PROBE set "quiet=1"
if defined quiet for %%a in (%*) do if "%%~a"=="--checks" if not exist "%USERPROFILE%\.local\state\shouldertap\checks-on" exit /b 0

if exist "%~dp0node-path" for /f "usebackq delims=" %%n in ("%~dp0node-path") do call :try "%%n"
if not defined node for /f "delims=" %%n in ('where $PATH:node.exe 2^>NUL') do call :try "%%n"
call :try "%ProgramFiles%\nodejs\node.exe"
if not defined node for /d %%d in ("%APPDATA%\nvm\v*" "%LOCALAPPDATA%\nvm\v*" "%LOCALAPPDATA%\Volta\tools\image\node\*" "%LOCALAPPDATA%\mise\installs\node\*") do call :try "%%~d\node.exe"
if not defined node for /d %%d in ("%APPDATA%\fnm\node-versions\*") do call :try "%%~d\installation\node.exe"

if not defined node (
  if not defined quiet echo shouldertap: no Node 20.19 or later was found>&2
  if "%~1"=="hook" exit /b 0
  exit /b 1
)
if defined quiet goto quietly
"%node%" "%main%" %*
if not "%~1"=="hook" exit /b %errorlevel%
if %errorlevel%==0 echo shouldertap: the hook ran>&2
exit /b 0

:quietly
"%node%" "%main%" %* 2>NUL
exit /b 0

:try
if defined node exit /b
if not exist "%~1" exit /b
"%~1" --version <NUL 2>NUL | findstr /r /b "v20\.19\. v20\.[2-9][0-9]\. v2[1-9]\. v[3-9][0-9]\. v[1-9][0-9][0-9]\." >NUL && set "node=%~1"
exit /b
