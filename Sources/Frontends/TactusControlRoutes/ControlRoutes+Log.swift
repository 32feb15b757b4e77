import TactusControl
import TactusCore

extension ControlRoutes {
    /// Adds `logs [AFTER]`, which returns the recent log entries whose numbers are above `AFTER`.
    package func addLogRoutes() {
        register("logs") { request -> LogReply in
            let lastNumber = request.texts.first.flatMap { Int($0) } ?? 0
            var reply = LogReply()
            reply.lines = Log.recent.filter { $0.number > lastNumber }.map { entry in
                var line = LogLineReply()
                line.number = entry.number
                line.time = entry.secondsSince1970
                line.level = entry.level.rawValue
                line.message = entry.message
                return line
            }
            return reply
        }
    }
}
