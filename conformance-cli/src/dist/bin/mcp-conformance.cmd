@echo off
rem Runs the command line on the runtime that came with it, whatever JAVA_HOME and PATH say.
rem It sets no variable, since the server would inherit it.
if "%~1"=="audit" goto audit
"%~dp0..\runtime\bin\java.exe" "@%~dp0..\launcher\jvm.args" %MCP_CONFORMANCE_JAVA_OPTS% -cp "%~dp0..\launcher" --module=dev.mcpconformance.cli %*
exit /b %ERRORLEVEL%

:audit
"%~dp0..\runtime\bin\java.exe" "@%~dp0..\launcher\jvm.args" "@%~dp0..\launcher\audit.args" %MCP_CONFORMANCE_JAVA_OPTS% -cp "%~dp0..\launcher" --module=dev.mcpconformance.cli %*
exit /b %ERRORLEVEL%
