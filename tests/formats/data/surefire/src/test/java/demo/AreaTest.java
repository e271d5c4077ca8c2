package demo;

import org.junit.Assert;
import org.junit.Ignore;
import org.junit.Test;

public class AreaTest {
    @Test public void passes() { Assert.assertEquals(2, 1 + 1); }
    @Test public void fails() { Assert.assertEquals(3, 1 + 1); }
    @Test public void crashes() { throw new IllegalStateException(); }
    @Ignore @Test public void ignored() { Assert.fail(); }
}
