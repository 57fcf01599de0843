#pragma once

namespace ls {

class MainWindow;

/// Lists the trusted directories, and revokes the trust in those that the user selects.
void showTrustDialog(MainWindow& window);

} // namespace ls
