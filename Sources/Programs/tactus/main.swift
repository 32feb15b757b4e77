import TactusCLI
import TactusCommandLine
import TactusCore

runAllTasksOnMainThread()
do {
    try CommandTable.tactus.run(CurrentProcess.arguments)
} catch {
    CurrentProcess.fail(error)
}
