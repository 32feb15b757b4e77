import TactusCommandLine
import TactusControl
import TactusCore

/// The `top` command, which prints the kiosk's performance counters each second.
enum TopCommand {
    private static let count = Option("--count", short: "-n", value: "N", help: "Stop after N readings")
    private static let once = Option("--once", help: "Stop after one reading")

    static let spec = CommandSpec(
        "top", summary: "Watch frame times, touch latency, damage, the sound buffer, CPU and memory",
        details:
            "It takes a reading each second. Where the output is no terminal it takes one, unless --count says otherwise.",
        options: [count, once, .json, .socket], examples: ["top", "top --json -n 10"]
    ) { call in
        let readingCount = try call.value(of: count, expected: "a number of readings") { UInt32($0).map(Int.init) }
        let kiosk = try call.kiosk()
        var before = try Reading(kiosk)
        for _ in 0..<(readingCount ?? (Terminal.isInteractive && !call.has(once) ? .max : 1)) {
            Thread.sleep(for: .seconds(1))
            let now = try Reading(kiosk)
            let report = now.report(since: before)
            call.has(.json) ? CurrentProcess.printLine(report.jsonText) : Terminal.redraw(lines(for: report))
            before = now
        }
    }

    private struct Report: Encodable {
        struct Process: Encodable {
            let pid: Int
            let name: String
            let threads: Int
            let cpuPercent: Double
            let memoryMb: Double
        }

        let display: FramesReply
        let audio: AudioReply
        let processes: [Process]
        let framesPerSecond: Double
        let wakeUpsPerSecond: Double
    }

    private struct Reading {
        let time = Duration.uptime
        let counters: StatisticsReply
        let processes: [ProcessUsage]

        init(_ kiosk: ControlClient) throws {
            counters = try kiosk.query(["statistics"])
            processes = ProcessUsage.family(of: counters.pid)
        }

        func report(since before: Reading) -> Report {
            let seconds = (time - before.time).seconds
            func rate(_ count: (StatisticsReply) -> Int) -> Double {
                (Double(count(counters)) - Double(count(before.counters))) / seconds
            }
            let usage = processes.map { process in
                let earlier = before.processes.first { $0.id == process.id }?.cpuSeconds ?? 0
                return Report.Process(
                    pid: process.id, name: process.name, threads: process.threads,
                    cpuPercent: 100 * (process.cpuSeconds - earlier) / seconds,
                    memoryMb: Double(process.residentBytes) / 1e6)
            }
            return Report(
                display: counters.display, audio: counters.audio, processes: usage,
                framesPerSecond: rate(\.display.frames), wakeUpsPerSecond: rate(\.wakeUps))
        }
    }

    private static func lines(for report: Report) -> [String] {
        func figure(_ value: Double?, _ decimals: Int = 1) -> String { value?.formatted(decimals: decimals) ?? "-" }
        func row(_ title: String, _ series: SeriesReply) -> [String] {
            [title] + [series.latest, series.median, series.p95, series.max].map { figure($0, 2) }
        }
        let frames = [
            ["", "LATEST", "MEDIAN", "95%", "WORST"], row("Frame time, ms", report.display.frameMs),
            row("Touch to flip, ms", report.display.touchToFlipMs), row("Damage, %", report.display.damagePercent),
            [], ["PROCESS", "PID", "CPU %", "MEMORY MB", "THREADS"],
        ]
        let processes = report.processes.map {
            [$0.name, String($0.pid), figure($0.cpuPercent), figure($0.memoryMb), String($0.threads)]
        }
        return [
            "\(figure(report.framesPerSecond)) frames/s, \(figure(report.wakeUpsPerSecond)) wake-ups/s",
            "Sound buffer \(figure(report.audio.bufferFill * 100, 0))% full, \(report.audio.underruns) underruns", "",
        ] + Terminal.columns(frames + processes)
    }
}
