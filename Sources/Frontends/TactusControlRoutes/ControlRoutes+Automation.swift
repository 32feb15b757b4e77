import TactusAutomation
import TactusControl
import TactusCore
import TactusMedia

extension ControlRoutes {
    /// Registers the routes `plays` (which exports play counts as CSV), `clock show`, `clock set` and `alarm …`.
    package func addAutomationRoutes(automation: AutomationCoordinator, library: any LibraryBrowsing) {
        let clock = automation.clock
        register("plays") { _ in AttachedReply(attachment: try await automation.playCounts.exportCSV()) }
        register("clock show") { _ -> ClockReply in
            let now = clock.estimate
            return ClockReply(date: now.date, time: now.time.description, source: clock.source.rawValue)
        }
        register("clock set") { request -> Void in
            let date = try request.argument(0, expected: "a date such as 2027-01-31", CalendarDate.init(parsing:))
            let time = try request.argument(1, expected: "a time such as 18:05", TimeOfDay.init(parsing:))
            try await clock.setTime(time, on: date)
        }
        addAlarmRoutes(alarms: automation.alarms, library: library)
    }

    /// Adds the `card` routes.
    ///
    /// - Parameter present: Handles a tag as if a reader had reported it.
    package func addRFIDRoutes(
        rfid: RFIDController, library: any LibraryBrowsing,
        present: @escaping @MainActor (RFIDTagID) async throws -> Void
    ) {
        register("card tap") { request -> Void in try await present(request.parseTagID()) }
        register("card remove") { request -> Void in try await rfid.unbind(request.parseTagID()) }
        register("card list") { request -> [CardReply] in
            rfid.bindings.page(try request.parsePage()).map(CardReply.init)
        }
        register("card action") { request -> Void in
            let names = RFIDAction.allCases.map(\.rawValue).joined(separator: ", ")
            let action = try request.argument(1, expected: "one of \(names)", RFIDAction.init)
            try await rfid.bind(request.parseTagID(), to: .action(action))
        }
        register("card assign") { request -> Void in
            let id = try request.parseTagID()
            try await rfid.bind(id, to: .music(request.resolveReference(at: 1, in: library)))
        }
    }

    private func addAlarmRoutes(alarms: AlarmClock, library: any LibraryBrowsing) {
        register("alarm list") { request -> [AlarmReply] in
            alarms.alarms.page(try request.parsePage()).map(AlarmReply.init)
        }
        register("alarm remove") { request -> Void in
            try alarms.remove(id: request.argument(0, expected: "an alarm's number") { Int($0) })
            try await alarms.waitUntilSaved()
        }
        for name in ["stop", "snooze"] {
            register("alarm " + name) { _ -> Void in
                guard alarms.ringing != nil || alarms.snoozing != nil else { throw TactusError("no alarm is ringing") }
                name == "stop" ? alarms.stop() : alarms.snooze()
            }
        }
        register("alarm add") { request -> Void in
            var alarm = Alarm(at: try request.argument(0, expected: "a time such as 6:45", TimeOfDay.init(parsing:)))
            alarm.days = try request.argument(
                1, expected: "days such as once, daily, Mon-Fri or Sat,Sun"
            ) { $0.lowercased() == "once" ? [] : Set<Weekday>(parsing: $0) }
            alarm.volume = try request.argument(2, expected: "a volume from 1 to 100") {
                Int($0).flatMap { (1...100).contains($0) ? $0 : nil }
            }
            if request.arguments.count > 3 { alarm.music = try await request.resolveReference(at: 3, in: library) }
            try alarms.save(alarm)
            try await alarms.waitUntilSaved()
        }
    }
}

extension ControlRequest {
    fileprivate func parseTagID() throws(TactusError) -> RFIDTagID {
        try argument(0, expected: "a card's number, or a key's name such as KEY_PROG1", RFIDTagID.init)
    }

    /// Returns a storable reference to the location in the argument at `index`, or throws if it is not playable.
    fileprivate func resolveReference(
        at index: Int, in library: any LibraryBrowsing
    ) async throws -> SavedMediaReference {
        let location = try argument(index, expected: "something to play") { _ in arguments[index] }
        return try await library.resolve(SavedMediaReference(location.isAbsolute ? location.normalized : location))
            .reference
    }
}

extension CardReply {
    fileprivate init(_ binding: RFIDBinding) {
        self.init()
        id = binding.id.description
        switch binding.target {
        case .music(let reference):
            title = reference.displayTitle
            path = reference.location?.redacted.description
        case .action(let action): self.action = action.rawValue
        }
    }
}

extension AlarmReply {
    fileprivate init(_ alarm: Alarm) {
        self.init()
        id = alarm.id
        time = alarm.time.description
        days = alarm.isSingle ? "once" : alarm.days.text
        music = alarm.music?.displayTitle
        volume = alarm.volume
        on = alarm.isOn
    }
}

extension UnattendedReply {
    /// Creates the autoplay, schedule, clock and alarm fields of the status. The caller sets `folderProblem` and
    /// `readerProblem`.
    @MainActor
    package init(_ automation: AutomationCoordinator) {
        self.init()
        programmeProblem = automation.autoplay.error?.message.description
        awaitsTime = automation.schedule.isAwaitingTime
        closed = automation.schedule.isClosed
        timeSource = automation.clock.source.rawValue
        alarm = automation.alarms.ringing != nil ? "ringing" : automation.alarms.snoozing != nil ? "snoozing" : nil
    }
}
