import TactusCore
import TactusMedia

/// The state of a directory tree walk, which rejects symbolic link loops, excessive depth and duplicate visits.
struct DirectoryTraversal {
    enum VisitResult {
        case enter(DirectoryListing)
        /// The directory is also reached by another path.
        case duplicate
        /// The directory is too deep, or is a link to one of its ancestors.
        case rejected(Message)
        case unreadable(Message)
    }

    private let top: Path
    private let context: JobContext
    private var linkTargets: Set<FileIdentity> = []

    init(top: Path, context: JobContext) {
        self.top = top
        self.context = context
    }

    /// Lists `directory` unless a rule rejects it.
    /// - Parameter beforeListing: Runs just before the directory is read.
    mutating func visit(_ directory: Path, isLink: Bool, depth: Int, beforeListing: () -> Void = {}) throws
        -> VisitResult
    {
        guard depth <= LibraryLimits.directoryDepth else {
            return .rejected("deeper than the limit of \(LibraryLimits.directoryDepth) folders")
        }
        if let reason = try context.exclusionReason(toOpening: directory) { return .unreadable(reason) }
        do throws(SystemError) {
            if isLink {
                let target = try Files.resolve(directory)
                let parent = try Files.resolve(directory.parent)
                let top = try Files.resolve(top)
                if parent.relative(to: target) != nil || top.relative(to: target) != nil {
                    return .rejected("a link that leads in a loop, back to \(target)")
                }
                if target.relative(to: top) != nil { return .duplicate }
            }
            beforeListing()
            let listing = try DirectoryListing(directory)
            return !isLink || linkTargets.insert(listing.identity).inserted ? .enter(listing) : .duplicate
        } catch {
            return .unreadable(error.reason)
        }
    }
}
