import Glibc

/// The CPU time, resident memory and thread count of a process, read from /proc.
package struct ProcessUsage {
    package let id: Int
    package let name: String
    package let cpuSeconds: Double
    package let residentBytes: Int
    package let threads: Int

    /// Returns nil if the process `id` no longer exists.
    package init?(id: Int) {
        // The `comm` field is in parentheses, and may itself contain spaces and parentheses.
        guard let line = Files.text("/proc/\(id)/stat"), let open = line.firstIndex(of: "("),
            let close = line.lastIndex(of: ")"), open < close
        else { return nil }
        let fields = line[close...].split(separator: " ").map { Int($0) ?? 0 }
        guard fields.count > 22 else { return nil }
        self.id = id
        name = String(line[open..<close].dropFirst())
        cpuSeconds = (Double(fields[12]) + Double(fields[13])) / Double(sysconf(Int32(_SC_CLK_TCK)))
        threads = fields[18]
        residentBytes = fields[22] &* sysconf(Int32(_SC_PAGESIZE))
    }

    /// Returns the usage of the process `id` and of each direct child.
    package static func family(of id: Int) -> [ProcessUsage] {
        let threads = (try? Files.list("/proc/\(id)/task")) ?? []
        let children = threads.flatMap { (Files.text("/proc/\(id)/task/\($0)/children") ?? "").split(separator: " ") }
        return ([id] + children.compactMap { Int($0) }).compactMap(ProcessUsage.init)
    }
}
