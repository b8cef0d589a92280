@echo off
rem Made by `ponytail export plugin`. Runs the runner for Windows, else the JS host. It never blocks a prompt.
if not exist "%~dp0VERSION-win32-x64\ponytail.exe" goto host
"%~dp0VERSION-win32-x64\ponytail.exe" %*
exit /b
:host
if not exist "%~dp0..\js\adapters\js\dist\launcher.js" goto neither
node --version >nul 2>nul || goto neither
node "%~dp0..\js\adapters\js\dist\launcher.js" %*
exit /b
:neither
if "%3"=="session-start" echo {"systemMessage": "ponytail is off: its plugin has no runner for this system, and cannot use Node.js. Install Node.js 20 or later."}
exit /b 0
