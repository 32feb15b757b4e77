import TactusDSP
import TactusLocalization

extension EqualiserBand.Kind {
    /// The kinds that the editor of a band offers, with their localized titles.
    package static var editableKinds: [(kind: Self, title: String)] {
        [
            (.peak, tr("Peak")), (.lowShelf, tr("Low shelf")), (.highShelf, tr("High shelf")),
            (.highPass, tr("High-pass")), (.lowPass, tr("Low-pass")),
        ]
    }
}
